// The ops that only the compiler makes.
#include "paddle/dialect/cinn_op/cinn_ops.h"
#include "paddle/dialect/prim/symbol_ops.h"
#include "test/lowering/test_program.h"

namespace pir {
namespace {

// Stands in for machine code.
class FakeKernel : public CompiledKernel {
 public:
  using Body = std::function<Tensors(std::span<const Tensor>, std::span<const int64_t>)>;
  explicit FakeKernel(Body body) : body_(std::move(body)) {}

  std::string Summary() const override { return "fake"; }
  std::unique_ptr<Instance> Instantiate(bool profile) const override {
    ++instances;
    return std::make_unique<FakeInstance>(body_, profile);
  }

  mutable int instances = 0;

 private:
  struct FakeInstance : Instance {
    FakeInstance(Body body, bool profile) : body(std::move(body)), profile(profile) {}
    Tensors Run(std::span<const Tensor> inputs, std::span<const int64_t> symbols) override {
      calls += profile;
      return body(inputs, symbols);
    }
    std::vector<ProfileEntry> Profile() const override {
      return {{"first", "", calls}, {"second", "", calls}};
    }

    Body body;
    bool profile;
    int64_t calls = 0;
  };

  Body body_;
};

class CompiledPlanTest : public ProgramTest {
 protected:
  Value Bind(Value value, const Shape& shape, const Shape& symbols) {
    return builder.Build<prim::BindOp>(value, Meta{kFloat32, shape}, symbols).out();
  }

  Value Jit(const Values& operands, FakeKernel::Body body) {
    kernel = std::make_shared<FakeKernel>(std::move(body));
    return builder.Build<cinn::JitKernelOp>(operands, std::vector{x.type()}, kernel).result(0);
  }

  const Value x = Input("x");
  const Dim s0 = Dim::Parse("S0");
  const Dim v1 = Dim::Parse("V1");
  std::shared_ptr<FakeKernel> kernel;
};

TEST_F(CompiledPlanTest, SymbolsReachKernelsAndAttributesInEveryIteration) {
  const Value bound = Bind(x, {s0}, {s0});
  Output(For(Literal(3), {bound}, [&](Value i, Values v) {
    builder.Build<prim::ReadOp>(i, Shape{v1});
    const Value item = Op("prim.slice", {bound},
                          {{"starts", Shape{s0 - 1 - v1}}, {"sizes", Ints{1}}, {"steps", Ints{1}}});
    return Values{Jit({Add(v[0], item)}, [](auto inputs, auto symbols) {
      return Tensors{Vec({inputs[0].At(0).ToDouble() * 10 + symbols[0]})};
    })};
  })[0]);
  PirInterpreter interpreter(Lower());
  EXPECT_THAT(Numbers(interpreter.Run(Tensors{Vec({1, 2, 3})})[0]), ElementsAre(4543));
  EXPECT_THAT(Numbers(interpreter.Run(Tensors{Vec({0, 0, 0, 0})})[0]), ElementsAre(444));
  EXPECT_EQ(kernel->instances, 1);
  interpreter.Clone()->Run(Tensors{Vec({1, 2, 3})});
  EXPECT_EQ(kernel->instances, 2);
}

TEST_F(CompiledPlanTest, BindChecksAllThatItDoesNotDefine) {
  Output(Bind(x, {2 * s0, s0, s0, 1}, {s0}));
  PirInterpreter interpreter(Lower());
  const auto run = [&](Ints shape, DataType dtype = kFloat32) {
    return interpreter.Run(Tensors{Tensor::Zeros(dtype, shape)});
  };
  for (const Ints& shape :
       {Ints{5, 3, 3, 1}, {6, 3, 2, 1}, {6, 3, 3, 2}, {6, 3, 3}, {0, 0, 0, 1}}) {
    EXPECT_THAT([&] { run(shape); }, FailsWith<GuardFailure>("op 1 (bind)")) << StrCat(shape);
  }
  EXPECT_THROW(run({6, 3, 3, 1}, kInt32), GuardFailure);
  EXPECT_EQ(run({6, 3, 3, 1})[0].numel(), 54);
}

TEST_F(CompiledPlanTest, ReadAndGuardFailAsGuards) {
  builder.Build<prim::ReadOp>(x, Shape{v1});
  builder.Build<prim::GuardOp>(Guard{v1 * v1 - 9, false});
  builder.Build<prim::GuardOp>(Guard{Mod(v1, 2), true});
  EXPECT_NO_THROW(Run({Vec({4})}));
  for (const Scalars& bad : {Scalars{2}, {5}, {4, 4}, {1e30}, {1e15}})
    EXPECT_THROW(Run({Vec(bad)}), GuardFailure);
}

TEST_F(CompiledPlanTest, AKernelSeesAnOperandAsUniqueOnlyAtItsLastUse) {
  std::vector<bool> unique;
  const auto look = [&](auto inputs, auto) {
    for (const Tensor& input : inputs) unique.push_back(input.is_unique());
    return Tensors{inputs.back().Clone()};
  };
  const Value sum = Add(x, x);
  const Value twice = Jit({Bind(sum, {1}, {})}, look);
  Output(Jit({x, Weight("w", Vec({1})), sum, twice, twice}, look));
  EXPECT_THAT(Numbers(Run({Vec({2})})[0]), ElementsAre(4));
  EXPECT_THAT(unique, ElementsAre(false, false, false, true, false, false));
}

TEST_F(CompiledPlanTest, AKernelsErrorKeepsItsClassAndCostsNoParameter) {
  Output(Jit({x, Weight("w", Vec({7}))}, [](auto inputs, auto) {
    if (inputs[0].numel() > 1) Throw<Unimplemented>("too long");
    return Tensors{inputs[1]};
  }));
  PirInterpreter interpreter(Lower());
  EXPECT_THAT([&] { interpreter.Run(Tensors{Vec({1, 2})}); },
              FailsWith<Unimplemented>("op 2 (jit_kernel): too long\n  operand 0: float32[2]"));
  EXPECT_THAT(Numbers(interpreter.Run(Tensors{Vec({1})})[0]), ElementsAre(7));
}

TEST_F(CompiledPlanTest, TheProfileHasARowForEachKernelAndEachCompiledPart) {
  Output(If(
      Input("flag", kBool),
      [&] {
        return Values{Jit({Add(x, x)}, [](auto inputs, auto) { return Tensors{inputs[0]}; })};
      },
      [&] { return Values{Op("relu", {x})}; })[0]);
  PirInterpreter interpreter(Lower(), {.profile = true});
  for (int run = 0; run < 2; ++run) interpreter.Run(Tensors{Vec({1}), Flag(true)});
  Strings rows;
  for (const ProfileEntry& row : interpreter.Profile())
    rows.push_back(StrCat(row.name, "|", row.sources, "|", row.calls));
  EXPECT_THAT(rows, ElementsAre("pd_op.add|pd_op.add:3|2", "first||2", "second||2"));
}

TEST_F(CompiledPlanTest, AGroupThatWasNotCompiledRunsOpByOp) {
  const auto group = builder.Build<cinn::GroupOp>(std::vector{x.type()});
  Output(group.result(0));
  builder.SetInsertionPointToBlockEnd(&group.block());
  builder.Build<YieldOp>(Values{Add(x, x)});
  EXPECT_THAT(Numbers(Run({Vec({2})})[0]), ElementsAre(4));
}

}  // namespace
}  // namespace pir
