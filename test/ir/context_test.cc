// Contexts, dialects, types, attributes, traits and interfaces.
#include <cmath>
#include <thread>
#include <unordered_set>

#include "paddle/ir/builtin_dialect.h"
#include "test/ir/test_dialect.h"

struct Exported {};
IR_DECLARE_EXPLICIT_TYPE_ID(Exported)
IR_DEFINE_EXPLICIT_TYPE_ID(Exported)

namespace pir::test {
namespace {

using ContextTest = IrTest;
using TypeTest = IrTest;
using InterfaceTest = IrTest;

struct FixedCost : CostInterface::Concept {
  FixedCost() : Concept{[](Operation*) { return 7; }} {}
};

TEST(TypeIdTest, IsOnePerClass) {
  std::unordered_set ids = {TypeId::get<AddOp>(), TypeId::get<AddOp>(), TypeId::get<MulOp>(),
                            TypeId::get<Exported>(), TypeId::get<Exported>()};
  EXPECT_EQ(ids.size(), 3);
}

TEST_F(ContextTest, FindsDialectsByNameAndByClass) {
  Dialect* dialect = context_->GetRegisteredDialect("test");
  EXPECT_EQ(dialect, context_->GetOrRegisterDialect<TestDialect>());
  EXPECT_EQ(dialect, context_->GetRegisteredDialect<TestDialect>());
  EXPECT_EQ(context_->GetRegisteredDialects().size(), 3);
  EXPECT_EQ(context_->GetRegisteredDialect("nope"), nullptr);
  EXPECT_FALSE(context_->GetRegisteredOpInfo("test.nope"));
  EXPECT_ERROR(context_->GetOpInfo("nope.add"), "dialect 'nope' is not registered");
}

TEST_F(ContextTest, ContextsAreIndependent) {
  IrContext other;
  EXPECT_NE(Float32Type::get(&other), f32_);
  EXPECT_FALSE(other.GetRegisteredOpInfo("test.add"));
  EXPECT_ERROR(TokenType::get(&other), "'token' is not registered in this context");
  EXPECT_EQ(IrContext::Instance()->GetRegisteredDialect("test"), nullptr);

  auto combine = builder_.Build<CombineOp>(std::vector{Source(f32_)});
  EXPECT_EQ(combine.out().type().ir_context(), context_);
  Source(Float32Type::get(&other));
  EXPECT_ERROR(Verify(program_), "the type of result 0 belongs to another context");
}

TEST(ProgramTest, KeepsItsContextAlive) {
  std::shared_ptr<IrContext> context = NewContext();
  std::weak_ptr<IrContext> watcher = context;
  std::unique_ptr<Program> clone = Program(context.get()).Clone();
  context.reset();
  EXPECT_FALSE(watcher.expired());
  clone.reset();
  EXPECT_TRUE(watcher.expired());
}

TEST_F(ContextTest, KeepsTheFirstOpOfAName) {
  struct Impostor : Op<Impostor> {
    using Op::Op;
    static const char* name() { return "test.add"; }
  };
  testing::internal::CaptureStderr();
  context_->GetRegisteredDialect("test")->RegisterOps<Impostor>();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("test.add is registered twice"));
  EXPECT_EQ(context_->GetOpInfo("test.add").id(), TypeId::get<AddOp>());
}

TEST_F(ContextTest, DialectThatThrowsLeavesNothingBehind) {
  struct Broken : Dialect {
    explicit Broken(IrContext* context) : Dialect(name(), context, TypeId::get<Broken>()) {
      RegisterOps<AddOp>();
      Throw("broken");
    }
    static const char* name() { return "broken"; }
  };
  IrContext context;
  EXPECT_ERROR(context.GetOrRegisterDialect<Broken>(), "broken");
  EXPECT_FALSE(context.GetRegisteredOpInfo(AddOp::name()));
}

TEST_F(ContextTest, IsSafeToShareBetweenThreads) {
  constexpr int kThreads = 6;
  auto shared = std::make_shared<IrContext>();
  std::vector<std::vector<Type>> types(kThreads);
  std::atomic<int> attached = 0;
  auto work = [&](int thread) {
    shared->GetOrRegisterDialect<TestDialect>();
    std::shared_ptr<IrContext> own = NewContext();
    for (OpInfo info : shared->GetRegisteredOpInfos()) {
      auto attach = [&] { info.AttachInterface(InterfaceValue::Get<CostInterface, FixedCost>()); };
      attached += ErrorOf(attach) == "(no error)";
    }
    for (int i = 1; i <= 100; ++i) {
      std::string text =
          StrCat(R"({(%0) = "test.any" () : () -> tensor<)", i, "xtest.int<8,true>>}");
      types[thread].push_back(Program::Parse(text, shared.get())->block()->front().result_type(0));
      EXPECT_EQ(Program::Parse(text, own.get())->num_ops(), 1);
    }
  };
  std::vector<std::thread> threads;
  for (int i = 0; i < kThreads; ++i) threads.emplace_back(work, i);
  for (std::thread& thread : threads) thread.join();

  EXPECT_THAT(types, testing::Each(types[0]));
  EXPECT_EQ(attached, shared->GetRegisteredOpInfos().size() - 1);  // test.add had it already.
}

TEST_F(TypeTest, EqualParametersGiveEqualHandles) {
  EXPECT_EQ(Tensor({2, -1}), Tensor({2, -1}));
  EXPECT_EQ(IntegerType::get(context_, 8, true), IntegerType::get(context_, 8, true));
  std::unordered_set<Type> types = {
      Tensor({2}),
      Tensor({2, 1}),
      Tensor({2}, DataType::kInt64),
      DenseTensorType::get(context_, f32_, {2}, DataLayout::kNHWC),
      DenseTensorType::get(context_, f32_, {2}, DataLayout::kNCHW, {{0, 2}}),
      DenseTensorType::get(context_, f32_, {2}, DataLayout::kNCHW, {}, 4),
      builder_.vec_type({f32_, i64_}),
      builder_.vec_type({i64_, f32_}),
      IntegerType::get(context_, 8, true),
      IntegerType::get(context_, 8, false),
      IntegerType::get(context_, 16, true)};
  EXPECT_EQ(types.size(), 11);
}

TEST_F(TypeTest, KnowsItsClassDialectAndContext) {
  Type type = IntegerType::get(context_, 8, true);
  EXPECT_EQ(type.type_id(), TypeId::get<IntegerType>());
  EXPECT_EQ(type.dialect().name(), "test");
  EXPECT_EQ(type.ir_context(), context_);
  EXPECT_EQ(&f32_.dialect(), context_->GetRegisteredDialect<BuiltinDialect>());
  EXPECT_EQ(type.dyn_cast<IntegerType>().storage()->width, 8);
  EXPECT_FALSE(type.dyn_cast<TokenType>());
  EXPECT_FALSE(Type().isa<TokenType>());
}

TEST_F(TypeTest, ElementTypesMapToDataTypes) {
  for (int i = 0; i <= static_cast<int>(DataType::kComplex128); ++i) {
    EXPECT_EQ(ToDataType(ToIrType(context_, DataType(i))), DataType(i));
  }
  EXPECT_EQ(ToIrType(context_, DataType::kInt64), i64_);
  EXPECT_EQ(ToDataType(builder_.index_type()), DataType::kUndefined);
}

TEST_F(TypeTest, TensorsAreShaped) {
  auto shaped = Tensor({2, -1}).dyn_cast<ShapedTypeInterface>();
  EXPECT_EQ(shaped.GetElementType(), f32_);
  EXPECT_THAT(shaped.GetShape(), ElementsAre(2, -1));
  EXPECT_FALSE(shaped.IsStaticShape());
  EXPECT_FALSE(f32_.isa<ShapedTypeInterface>());
}

TEST_F(TypeTest, FloatAttributesCompareByBits) {
  EXPECT_EQ(builder_.float_attr(NAN), builder_.float_attr(NAN));
  EXPECT_NE(builder_.float_attr(0.0f), builder_.float_attr(-0.0f));
  EXPECT_NE(builder_.float_attr(1), builder_.double_attr(1));
  EXPECT_EQ(NumberAttribute::get(context_, double{NAN}),
            NumberAttribute::get(context_, double{NAN}));
  EXPECT_NE(NumberAttribute::get(context_, 0.0), NumberAttribute::get(context_, int64_t{0}));
  EXPECT_NE(Complex64Attribute::get(context_, {1, 0.0f}),
            Complex64Attribute::get(context_, {1, -0.0f}));
}

TEST_F(InterfaceTest, OpInfoReflectsTheDeclaration) {
  Value x = Source(f32_);
  Operation* add = builder_.Build<AddOp>(x, x);
  EXPECT_TRUE(add->HasTrait<PureTrait>());
  EXPECT_TRUE(add->HasInterface<CostInterface>());
  EXPECT_FALSE(add->HasTrait<SideEffectTrait>());
  EXPECT_EQ(add->dyn_cast<PureTrait>().arity(), 2);
  EXPECT_EQ(add->dyn_cast<CostInterface>().Cost(), 20);
  EXPECT_TRUE(add->isa<AddOp>());
  EXPECT_FALSE(add->dyn_cast<MulOp>());
  EXPECT_FALSE(x.defining_op<CostInterface>());
  EXPECT_FALSE(x.defining_op<PureTrait>());
  EXPECT_EQ(x.defining_op()->info().GetInterfaceImpl<CostInterface>(), nullptr);
  EXPECT_THAT(context_->GetOpInfo("builtin.slice").GetAttributesName(),
              ElementsAre(testing::StrEq("index")));
}

TEST_F(InterfaceTest, AttachesAfterRegistrationInOneContext) {
  Operation* op = Any({}, {});
  InterfaceValue model = InterfaceValue::Get<CostInterface, FixedCost>();
  op->info().AttachInterface(model);
  EXPECT_EQ(op->dyn_cast<CostInterface>().Cost(), 7);
  EXPECT_ERROR(op->info().AttachInterface(model), "test.any has this interface already");
  EXPECT_FALSE(NewContext()->GetOpInfo("test.any").HasInterface<CostInterface>());
}

TEST_F(InterfaceTest, TraitsAreCheckedOnCreation) {
  struct Case {
    std::string op;
    std::vector<Type> operands;
    std::vector<Type> results;
    std::string error = "(no error)";
  };
  Type f2 = Tensor({2}), f3 = Tensor({3}), dynamic = Tensor({-1});
  Type i2 = Tensor({2}, DataType::kInt64);
  const Case cases[] = {
      {"same_shape", {f2, i2, dynamic}, {f3}},
      {"same_shape", {}, {}, "test.same_shape: expected at least one operand"},
      {"same_shape", {f2, Tensor({2, 1})}, {}, "compatible shapes"},
      {"same_shape", {dynamic, f2, f3}, {}, "compatible shapes"},
      {"same_result_shape", {f2, Type()}, {i2}},
      {"same_result_shape", {f2}, {}, "at least one result"},
      {"same_result_shape", {f2}, {f3}, "compatible shapes"},
      {"same_element", {f2, f3, f32_}, {i2}},
      {"same_element", {f2}, {}},
      {"same_element", {}, {f2}, "at least one operand"},
      {"same_element", {f2, i2}, {f2}, "one element type"},
      {"same_result_element", {f2}, {f32_}},
      {"same_result_element", {f2}, {}, "at least one result"},
      {"same_result_element", {f2}, {i2}, "one element type"},
      {"mul", {f2, dynamic}, {f2}},
      {"mul", {f2}, {i2}, "one element type"},
      {"mul", {f2}, {f3}, "compatible shapes"},
      {"same_type", {}, {}},
      {"same_type", {f2, f2}, {i2}},
      {"same_type", {f2, dynamic}, {}, "operands of one type"},
      {"one_result", {}, {f2}},
      {"one_result", {}, {f2, f2}, "expected 1 result, but got 2"},
  };
  for (const Case& c : cases) {
    SCOPED_TRACE(StrCat(c.op, c.operands, c.results));
    Operation* inputs = Any({}, c.operands);
    EXPECT_ERROR(builder_.Create("test." + c.op, inputs->results(), {}, c.results), c.error);
    EXPECT_TRUE(inputs->use_empty() || c.error == "(no error)");
  }
}

}  // namespace
}  // namespace pir::test
