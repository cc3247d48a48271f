// Values, ops, blocks, programs and the verifier.
#include <algorithm>
#include <random>

#include "paddle/ir/ir_mapping.h"
#include "test/ir/test_dialect.h"

namespace pir::test {
namespace {

using OperationTest = IrTest;
using VerifyTest = IrTest;

TEST_F(OperationTest, BuildsAndRewiresAProgram) {
  auto context = std::make_shared<pir::IrContext>();
  pir::Program program(context);
  pir::Builder builder(context.get(), program.block());

  pir::Type type = builder.tensor_type(pir::DataType::kFloat32, {-1, 8});
  pir::Value w = builder.Build<pir::ParameterOp>("w", type).out();
  pir::Value pair = builder.Build<pir::CombineOp>(std::vector{w, w}).out();
  auto second = builder.Build<pir::SliceOp>(pair, 1);
  builder.Build<pir::ShadowOutputOp>(second.out(), "y");

  second.out().ReplaceAllUsesWith(w);
  second->Erase();
  pir::Verify(program);

  EXPECT_EQ(program.num_ops(), 3);
  EXPECT_EQ(program.block()->back().operand_source(0), w);
  EXPECT_EQ(w.GetParentBlock()->front().GetParentProgram(), &program);
}

TEST_F(OperationTest, UsesAreListedNewestFirst) {
  Value a = Source(f32_), b = Source(f32_);
  Operation* op3 = Any({a, b}, {f32_});
  Operation* op4 = Any({a, op3->result(0), a}, {});
  EXPECT_THAT(a.users(), ElementsAre(op4, op3));
  EXPECT_THAT(a.uses(), ElementsAre(op4->operand(2), op4->operand(0), op3->operand(0)));
  EXPECT_EQ(a.use_begin()->owner(), op4);
  EXPECT_EQ(a.use_count(), 3);
  EXPECT_TRUE(b.HasOneUse());

  a.ReplaceUsesWithIf(b, [](OpOperand use) { return use.index() == 2; });
  EXPECT_THAT(op4->operands_source(), ElementsAre(a, op3->result(0), b));
  a.ReplaceAllUsesWith(a);
  a.ReplaceAllUsesWith(b);
  EXPECT_TRUE(a.use_empty());
  EXPECT_EQ(b.use_count(), 4);
}

TEST_F(OperationTest, KnowsItsParts) {
  Operation* op = Any({Value()}, std::vector<Type>(8, f32_), 1);
  EXPECT_EQ(op->result(6).defining_op(), op);
  EXPECT_EQ(op->result(6).dyn_cast<OpResult>().index(), 6);
  EXPECT_FALSE(op->result(6).isa<BlockArgument>());
  EXPECT_FALSE(op->operand_source(0).defining_op<AnyOp>());
  EXPECT_ERROR(op->result(8), "no result 8: test.any has 8");
  EXPECT_ERROR(op->operand(1), "no operand 1");
  EXPECT_ERROR(op->region(1), "no region 1");
  EXPECT_ERROR(op->ReplaceAllUsesWith(Value()), "8 results");
  EXPECT_LT(op->id(), Any({}, {})->id());
}

TEST_F(OperationTest, MayHaveNoOpInfo) {
  block_.push_back(Operation::Create({}, {}, {f32_}, nullptr));
  EXPECT_FALSE(block_.back().HasTrait<PureTrait>());
  EXPECT_FALSE(block_.back().isa<AnyOp>());
  EXPECT_NO_THROW(Verify(program_));
}

TEST_F(OperationTest, HasAttributes) {
  Operation* op = Any({}, {f32_, f32_});
  op->set_attribute("k", builder_.int32_attr(3));
  EXPECT_EQ(op->attribute<Int32Attribute>("k").data(), 3);
  EXPECT_FALSE(op->attribute<StrAttribute>("k"));
  op->erase_attribute("k");
  EXPECT_FALSE(op->attribute("k"));

  op->result(1).set_attribute("persistable", builder_.bool_attr(true));
  EXPECT_TRUE(op->result(1).attribute<BoolAttribute>("persistable").data());
  EXPECT_FALSE(op->result(0).attribute("persistable"));
  EXPECT_EQ(op->attribute<ArrayAttribute>("persistable").size(), 2);
}

TEST_F(OperationTest, DestroyingAUsedOpThrows) {
  Value x = Source(f32_);
  Operation* user = Sink({x});
  EXPECT_ERROR(x.defining_op()->Destroy(), "result 0 is still used by test.sink");
  EXPECT_EQ(block_.size(), 2);
  user->Erase();
  x.defining_op()->Erase();
  EXPECT_TRUE(block_.empty());
}

TEST_F(OperationTest, DestroyingAnOpFreesItsBlocks) {
  Value x = Source(f32_);
  Operation* outer = Any({}, {}, 1);
  builder_.SetInsertionPointToStart(&outer->region(0).emplace_back());
  Sink({x, Source(f32_), builder_.block()->AddArg(f32_)});
  outer->Erase();
  EXPECT_TRUE(x.use_empty());
}

TEST_F(OperationTest, BuilderInsertsWhereItIsTold) {
  Operation* middle = Any({}, {});
  builder_.SetInsertionPointAfter(middle);
  Operation* after = Any({}, {});
  Operation *first, *before;
  {
    InsertionGuard guard(builder_);
    builder_.set_insertion_point(middle);
    before = Any({}, {});
    builder_.SetInsertionPointToStart(&block_);
    first = Any({}, {});
  }
  Operation* last = Any({}, {});
  EXPECT_THAT(block_.ops(), ElementsAre(first, before, middle, after, last));
  EXPECT_EQ(&*block_.rbegin(), last);
}

TEST_F(OperationTest, OrderSurvivesRandomEdits) {
  std::mt19937 random(1);
  std::vector<Operation*> model = {Any({}, {})};
  for (int step = 0; step < 3000; ++step) {
    // Most edits hit the first few places, where order numbers soon run out.
    size_t at = random() % (step % 4 == 0 ? model.size() : std::min<size_t>(model.size(), 3));
    Operation* op = Any({}, {});
    op->MoveBefore(model[at]);
    model.insert(model.begin() + at, op);
    if (step % 5 == 0) {
      size_t victim = random() % model.size();
      model[victim]->Erase();
      model.erase(model.begin() + victim);
    }
  }
  ASSERT_EQ(block_.ops(), model);
  for (size_t i = 1; i < model.size(); ++i) ASSERT_TRUE(model[i - 1]->IsBeforeInBlock(model[i]));
}

TEST_F(OperationTest, BlockArgumentsComeAndGo) {
  Value a = block_.AddArg(f32_), b = block_.AddArg(i64_), k = block_.AddKwarg("k", f32_);
  EXPECT_EQ(block_.kwarg("k"), k);
  EXPECT_ERROR(block_.AddKwarg("k", f32_), "already");
  Operation* user = Sink({a, k});
  EXPECT_ERROR(block_.EraseArg(0), "still used");
  EXPECT_ERROR(block_.EraseKwarg("k"), "still used");
  user->Erase();
  block_.EraseArg(0);
  block_.EraseKwarg("k");
  EXPECT_EQ(b.dyn_cast<BlockArgument>().index(), 0);
  EXPECT_TRUE(block_.kwargs().empty());
}

constexpr char kNested[] = R"(
    (%a, %b, %c) = "test.any" () : () -> f32, f32, f32
    (%r) = "test.loop" (%b) : (f32) -> f32 {
        ^(%i: f32 {stop_gradient:true})
        (%s) = "test.add" (%i, %c) : (f32, f32) -> f32
        () = "cf.yield" (%s, %b, <<NULL VALUE>>, %a) : (f32, f32, <<NULL TYPE>>, f32) -> ()
    })";

TEST_F(OperationTest, FindsCapturedValues) {
  auto program = Parse(kNested);
  std::vector<Value> v = program->block()->front().results();
  Operation& loop = program->block()->back();
  EXPECT_THAT(GetUsedExternalValues(loop), ElementsAre(v[1], v[2], v[0]));
  EXPECT_THAT(GetUsedExternalValues(loop.region(0).front()), ElementsAre(v[2], v[1], v[0]));
  EXPECT_ERROR(loop.MoveBefore(&loop.region(0).front().front()), "into itself");
}

TEST_F(OperationTest, WalksInEitherOrder) {
  auto program = Parse(kNested);
  std::vector<std::string> names;
  program->block()->back().Walk([&](Operation* op) { names.push_back(op->name()); });
  program->block()->back().Walk([&](Operation* op) { names.push_back(op->name()); },
                                WalkOrder::kPreOrder);
  EXPECT_THAT(names, ElementsAre("test.add", "cf.yield", "test.loop",  //
                                 "test.loop", "test.add", "cf.yield"));
}

TEST_F(OperationTest, CloneCopiesOpsAndSharesWeights) {
  auto program = Parse(kNested);
  program->SetParameter("w", {Tensor({}), std::make_shared<float>(2), sizeof(float)});
  IrMapping mapping;
  auto clone = program->Clone(mapping);
  EXPECT_EQ(clone->ToString(), program->ToString());
  EXPECT_EQ(mapping.Lookup(&program->block()->back()), &clone->block()->back());
  EXPECT_EQ(clone->GetParameter("w")->data, program->GetParameter("w")->data);

  clone->EraseParameter("w");
  EXPECT_EQ(clone->GetParameter("w"), nullptr);
  EXPECT_EQ(program->parameters_num(), 1);
  program.reset();
  EXPECT_NO_THROW(Verify(*clone));
  EXPECT_EQ(clone->block()->back().GetParentProgram(), clone.get());
}

TEST_F(OperationTest, LongProgramsNeedNoDeepStack) {
  constexpr int kOps = 100000;
  Value x = Source(f32_);
  for (int i = 1; i < kOps; ++i) x = builder_.Build<NegOp>(x).result(0);
  EXPECT_EQ(Program::Parse(program_.Clone()->ToString(), context_)->num_ops(), kOps);
}

TEST_F(VerifyTest, ModuleHasNoOperandsOrResultsAndAPointer) {
  auto create = [&](std::vector<Value> operands, Attribute program, std::vector<Type> types) {
    builder_.Create(ModuleOp::name(), operands, {{"program", program}}, types, 1);
  };
  Attribute pointer = builder_.pointer_attr(nullptr);
  EXPECT_ERROR(create({Source(f32_)}, pointer, {}), "builtin.module: expected 0 operands");
  EXPECT_ERROR(create({}, pointer, {f32_}), "expected 0 results");
  EXPECT_ERROR(create({}, builder_.int32_attr(1), {}), "'program' of kind Pointer");
}

TEST_F(VerifyTest, VectorOpsCheckTheirElements) {
  Value x = Source(f32_);
  Value vec = builder_.Build<CombineOp>(std::vector{x, Source(i64_)}).out();
  EXPECT_EQ(builder_.Build<SliceOp>(vec, 1).out().type(), i64_);
  EXPECT_THAT(builder_.Build<SplitOp>(vec)->result_types(), ElementsAre(f32_, i64_));
  EXPECT_ERROR(builder_.Build<SliceOp>(vec, 2), "builtin.slice: index 2 is out of range");
  EXPECT_ERROR(builder_.Build<SliceOp>(vec, -1), "negative");
  EXPECT_ERROR(builder_.Build<SplitOp>(x), "expected a value of vec type, but got f32");
  EXPECT_NO_THROW(Verify(program_));
  x.set_type(i64_);
  EXPECT_ERROR(Verify(program_), "op 2: builtin.combine: vec[f32,i64] does not match");
}

TEST_F(VerifyTest, DefinitionsPrecedeUses) {
  auto error_after =
      [&](FunctionRef<void(Operation & source, Operation & loop, Block & body)> edit) {
        auto program = Parse(kNested);
        Operation& loop = program->block()->back();
        edit(program->block()->front(), loop, loop.region(0).front());
        return ErrorOf([&] { Verify(*program); });
      };
  EXPECT_THAT(error_after([](auto& source, auto& loop, auto&) { source.MoveAfter(&loop); }),
              HasSubstr("op 0: test.loop: operand 0 is not defined before this use"));
  EXPECT_THAT(error_after([](auto&, auto& loop, auto& body) {
                body.front().operand(1).set_source(loop.result(0));
              }),
              HasSubstr("op 2: test.add: operand 1 is not defined"));
  EXPECT_THAT(
      error_after([](auto&, auto& loop, auto& body) { loop.operand(0).set_source(body.arg(0)); }),
      HasSubstr("an argument of another block"));
  Value foreign = Source(f32_);
  EXPECT_THAT(error_after([&](auto&, auto& loop, auto&) { loop.operand(0).set_source(foreign); }),
              HasSubstr("it is a result of test.any"));
}

TEST_F(VerifyTest, ChecksTerminatorsAndRegions) {
  Block& body = builder_.Create(LoopOp::name(), {}, {}, {}, 1)->region(0).emplace_back();
  EXPECT_ERROR(Verify(program_), "test.loop: the body has no terminator");
  EXPECT_NO_THROW(Verify(program_.module_op(), /*recursive=*/false));
  builder_.SetInsertionPointToBlockEnd(&body);
  builder_.Build<YieldOp>();
  EXPECT_NO_THROW(Verify(program_));
  builder_.Build<YieldOp>();
  EXPECT_ERROR(Verify(program_), "cf.yield: must be the last op of its block");
}

}  // namespace
}  // namespace pir::test
