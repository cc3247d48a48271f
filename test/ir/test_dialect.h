// A dialect that uses every way of extending the IR, and a fixture that has it registered.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <variant>

#include "paddle/common/errors.h"
#include "paddle/ir/builder.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/ir/dialect.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"
#include "paddle/ir/program.h"
#include "paddle/ir/verify.h"

#define EXPECT_ERROR(statement, message) \
  EXPECT_THAT(::pir::test::ErrorOf([&] { statement; }), ::testing::HasSubstr(message))

namespace pir::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string ErrorOf(FunctionRef<void()> action);

// Hand-written storage.
struct IntegerStorage : TypeStorage {
  using ParamKey = std::pair<int32_t, bool>;

  explicit IntegerStorage(ParamKey key) : width(key.first), is_signed(key.second) {}
  static IntegerStorage* Construct(const ParamKey& key) { return new IntegerStorage(key); }
  static size_t HashValue(const ParamKey& key) { return key.first % 2; }  // Collides on purpose.
  bool operator==(const ParamKey& key) const { return key == GetAsKey(); }
  ParamKey GetAsKey() const { return {width, is_signed}; }

  int32_t width;
  bool is_signed;
};

// test.int<8,true>
struct IntegerType : TypeBase<IntegerType, IntegerStorage> {
  static std::string_view name() { return "int"; }
  void Print(IrPrinter& printer) const;
  static IntegerType Parse(IrParser& parser);
};

struct TokenType : TypeBase<TokenType> {
  static std::string_view name() { return "token"; }
};

// (test.Number)int 3, (test.Number)0.5
struct NumberAttribute : AttrBase<NumberAttribute, std::variant<int64_t, double>> {
  static std::string_view name() { return "Number"; }
  void Print(IrPrinter& printer) const;
  static NumberAttribute Parse(IrParser& parser);
};

struct PureTrait : OpTraitBase<PureTrait> {
  uint32_t arity() const { return num_operands(); }
};

class CostInterface : public OpInterfaceBase<CostInterface> {
 public:
  using OpInterfaceBase::OpInterfaceBase;
  struct Concept {
    int (*cost)(Operation*);
  };
  template <typename ConcreteOp>
  struct Model : Concept {
    Model() : Concept{[](Operation* op) { return ConcreteOp(op).Cost(); }} {}
  };

  int Cost() const { return impl()->cost(operation()); }
};

#define TEST_OP(Class, op_name, ...)                      \
  struct Class : Op<Class __VA_OPT__(, ) __VA_ARGS__> {   \
    using Op::Op;                                         \
    static const char* name() { return "test." op_name; } \
  }
TEST_OP(AnyOp, "any");
TEST_OP(SinkOp, "sink", SideEffectTrait);
TEST_OP(MulOp, "mul", SameOperandsAndResultTypeTrait, PureTrait);
TEST_OP(FmaOp, "fma");
TEST_OP(SameShapeOp, "same_shape", SameOperandsShapeTrait);
TEST_OP(SameResultShapeOp, "same_result_shape", SameOperandsAndResultShapeTrait);
TEST_OP(SameElementOp, "same_element", SameOperandsElementTypeTrait);
TEST_OP(SameResultElementOp, "same_result_element", SameOperandsAndResultElementTypeTrait);
TEST_OP(SameTypeOp, "same_type", SameTypeOperandsTrait);
TEST_OP(OneResultOp, "one_result", OneResultTrait);
#undef TEST_OP

struct AddOp : Op<AddOp, PureTrait, CostInterface, SameOperandsAndResultTypeTrait> {
  using Op::Op;
  static const char* name() { return "test.add"; }
  static void Build(Builder&, OperationArgument& argument, Value x, Value y) {
    argument.AddInputs({x, y});
    argument.AddOutput(x.type());
  }
  int Cost() const { return 10 * num_operands(); }
};

// Has a custom form: `test.neg %0`.
struct NegOp : Op<NegOp, PureTrait, SameOperandsAndResultTypeTrait> {
  using Op::Op;
  static const char* name() { return "test.neg"; }
  static void Build(Builder&, OperationArgument& argument, Value x) {
    argument.AddInput(x);
    argument.AddOutput(x.type());
  }
  Value x() const { return operand_source(0); }
};

// Its one block must end in a terminator.
struct LoopOp : Op<LoopOp> {
  using Op::Op;
  static const char* name() { return "test.loop"; }
  void VerifyRegion() const {
    PIR_REQUIRE(operation()->region(0).front().terminator(), "the body has no terminator");
  }
};

class TestDialect : public Dialect {
 public:
  explicit TestDialect(IrContext* context);
  static const char* name() { return "test"; }

  void PrintOperation(const Operation& op, IrPrinter& printer) const override;
  void ParseOperation(IrParser& parser, OperationArgument& argument) const override;
};

std::shared_ptr<IrContext> NewContext();

class IrTest : public ::testing::Test {
 protected:
  Type Tensor(std::vector<int64_t> dims, DataType dtype = DataType::kFloat32) const;

  // A test.any op.
  Operation* Any(const std::vector<Value>& operands, const std::vector<Type>& types,
                 size_t num_regions = 0);
  Value Source(Type type) { return Any({}, {type})->result(0); }
  Operation* Sink(const std::vector<Value>& operands);

  // `ops` is a program's text without the outer braces.
  std::unique_ptr<Program> Parse(const std::string& ops) const;
  std::string Normalized(const std::string& ops) const { return Parse(ops)->ToString(); }

  std::shared_ptr<IrContext> owner_ = NewContext();
  IrContext* context_ = owner_.get();
  Program program_{context_};
  Block& block_ = *program_.block();
  Builder builder_{context_, &block_};
  Type f32_ = builder_.float32_type();
  Type i64_ = builder_.int64_type();
};

}  // namespace pir::test
