// Builds small programs for the tests of the lowering and the executor, and runs them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "paddle/dialect/dialects.h"
#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/parameters.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/executor/interpreter.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/ir/verify.h"
#include "paddle/lowering/inplace.h"
#include "paddle/lowering/lower_to_kernel.h"
#include "paddle/lowering/names.h"

namespace pir {

using Values = std::vector<Value>;
using Strings = std::vector<std::string>;
using enum DataType;
using testing::ElementsAre;
using testing::HasSubstr;

inline Tensor Vec(const Scalars& values, DataType dtype = kFloat32) {
  return Tensor::Of(dtype, {std::ssize(values)}, values);
}

inline Tensor Int(int64_t value) { return Vec({value}, kInt64); }
inline Tensor Flag(bool value) { return Vec({value}, kBool); }

// The real parts.
inline Floats Numbers(const Tensor& x) {
  Floats numbers;
  for (int64_t i = 0; i < x.numel(); ++i) numbers.push_back(x.At(i).ToDouble());
  return numbers;
}

template <typename E = InvalidArgument>
auto FailsWith(const std::string& text) {
  return testing::ThrowsMessage<E>(HasSubstr(text));
}

inline std::vector<Operation*> OpsNamed(const Program& program, std::string_view name) {
  std::vector<Operation*> ops;
  program.module_op()->Walk([&](Operation* op) {
    if (SourceName(*op) == name) ops.push_back(op);
  });
  return ops;
}

class ProgramTest : public testing::Test {
 public:
  using Attributes = std::vector<std::pair<std::string, Argument>>;

  Value Input(const std::string& name, DataType dtype = kFloat32, Ints dims = {-1}) {
    return builder.Build<pd::DataOp>(name, builder.tensor_type(dtype, std::move(dims))).out();
  }

  Value Weight(const std::string& name, const Tensor& value) {
    SetParameter(program, name, value);
    return builder.Build<ParameterOp>(name, program.GetParameter(name)->type).out();
  }

  void Output(Value x, const std::string& name = "out") { builder.Build<pd::FetchOp>(x, name); }

  // The first result of an op. With `recorded`, it has that type instead of the inferred one.
  Value Op(const std::string& name, const Values& operands, const Attributes& attributes = {},
           Type recorded = {}) {
    const OpInfo info = context->GetOpInfo(name.starts_with("prim.") ? name : "pd_op." + name);
    AttributeMap map;
    for (const auto& [key, value] : attributes) map[key] = ToAttribute(context.get(), value);
    const std::vector<Type> types =
        recorded ? std::vector{recorded}
                 : InferResultTypes(context.get(), *RecordOf(info), operands, map);
    return builder.Create(info, operands, map, types)->result(0);
  }

  // As a file without casts records it: of the type of `x`.
  Value Stale(const std::string& name, Value x, Value y) { return Op(name, {x, y}, {}, x.type()); }
  Value Add(Value x, Value y) { return Op("add", {x, y}); }
  Value Literal(int64_t value) { return BuildLiteral(builder, value); }
  Value Combine(const Values& xs) { return builder.Build<CombineOp>(xs).out(); }
  Values Split(Value vector) { return builder.Build<SplitOp>(vector).outputs(); }

  // `x` with its first element replaced, by an op that can work in place.
  Value Overwrite(Value x, Value first, int64_t at = 0) {
    return Op("prim.update_slice", {x, first},
              {{"starts", Ints{at}}, {"sizes", Ints{1}}, {"steps", Ints{1}}}, x.type());
  }

  Values If(Value condition, const std::function<Values()>& then,
            const std::function<Values()>& otherwise) {
    Region branches[2];
    const Values yielded = Fill(branches[0].emplace_back(), then);
    Fill(branches[1].emplace_back(), otherwise);
    const auto op = builder.Build<pd::IfOp>(condition, TypesOf(yielded));
    for (const int i : {0, 1}) op->region(i).TakeBody(std::move(branches[i]));
    return op->results();
  }

  // Runs `body(i, carried)` for each i below `count`.
  Values For(Value count, Values carried, const std::function<Values(Value, Values)>& body) {
    carried.insert(carried.begin(), Literal(0));
    const auto op = builder.Build<pd::WhileOp>(Op("less_than", {carried[0], count}), carried);
    Fill(op.body(), [&] {
      const Values& args = op.body().args();
      Values next = body(args[0], {args.begin() + 1, args.end()});
      const Value i = Op("increment", {args[0]});
      next.insert(next.begin(), {Op("less_than", {i, count}), i});
      return next;
    });
    const Values results = op->results();
    return {results.begin() + 1, results.end()};
  }

  std::shared_ptr<Program> Lower(Place place = Place::kCPU, const KernelTable& kernels = {}) const {
    Verify(program);
    std::shared_ptr<Program> lowered = PdOpLowerToKernelPass(program, place, kernels);
    InplacePass(*lowered);
    Verify(*lowered);
    return lowered;
  }

  Tensors Run(const Tensors& inputs) const { return PirInterpreter(Lower()).Run(inputs); }

  std::shared_ptr<IrContext> context = NewContext();
  Program program{context};
  Builder builder{context.get(), program.block()};

 private:
  Values Fill(Block& block, const std::function<Values()>& ops) {
    const InsertionGuard guard(builder);
    builder.SetInsertionPointToBlockEnd(&block);
    const Values yielded = ops();
    builder.Build<YieldOp>(yielded);
    return yielded;
  }
};

}  // namespace pir
