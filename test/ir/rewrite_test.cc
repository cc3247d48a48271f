// Patterns, the greedy driver and declarative rules.
#include <sstream>

#include "paddle/ir/drr_pattern.h"
#include "paddle/ir/pass_manager.h"
#include "paddle/ir/pattern_rewrite_driver.h"
#include "test/ir/test_dialect.h"

namespace pir::test {
namespace {

using drr::MatchContext;
using drr::ResultPattern;
using drr::SourcePattern;

// neg(neg(x)) => x
bool FoldDoubleNeg(NegOp outer, PatternRewriter& rewriter) {
  auto inner = outer.x().defining_op<NegOp>();
  if (!inner) return rewriter.Decline("input is not a neg");
  return rewriter.ReplaceOp(outer, inner.x());
}

// neg(x) => neg(x), for ever
bool Renew(NegOp neg, PatternRewriter& rewriter) {
  return !!rewriter.ReplaceOpWithNewOp<NegOp>(neg, neg.x());
}

class RewriteTest : public IrTest {
 protected:
  using Definition = std::function<void(SourcePattern, ResultPattern)>;

  void AddRule(Definition define) {
    struct Rule : drr::DrrPatternBase {
      explicit Rule(Definition define) : define(define) {}
      std::string name() const override { return "R"; }
      void operator()(drr::DrrPatternContext* context) const override {
        define(context->SourcePattern(), context->SourcePattern().ResultPattern());
      }
      Definition define;
    };
    patterns_.Add(drr::Create<Rule>(context_, define));
  }

  // Both texts can use %a, %b and %c.
  void ExpectRewrite(const std::string& ops, const std::string& expected) {
    const std::string inputs = R"((%a, %b, %c) = "test.any" () : () -> f32, f32, f32)";
    auto program = Parse(inputs + ops);
    EXPECT_TRUE(ApplyPatternsGreedily(*program, patterns_, config_).converged);
    Verify(*program);
    EXPECT_EQ(program->ToString(), Normalized(inputs + expected));
  }
  void ExpectUnchanged(const std::string& ops, const std::string& reason = "") {
    log_.str("");
    ExpectRewrite(ops, ops);
    EXPECT_THAT(log_.str(), HasSubstr(reason));
  }

  Value Negate(Value x, int times) {
    while (times-- > 0) x = builder_.Build<NegOp>(x).result(0);
    return x;
  }
  GreedyRewriteResult Apply() { return ApplyPatternsGreedily(program_, patterns_, config_); }

  std::ostringstream log_;
  RewritePatternSet patterns_{context_};
  GreedyRewriteConfig config_{.log = &log_};
};

TEST_F(RewriteTest, FunctionsRewriteOrSayWhyNot) {
  patterns_.Add(FoldDoubleNeg, 1, "fold");
  ExpectRewrite(R"(
      (%0) = test.neg %a
      (%1) = test.neg %0
      () = "test.sink" (%1) : (f32) -> ())",
                R"(
      (%0) = test.neg %a
      () = "test.sink" (%a) : (f32) -> ())");
  EXPECT_THAT(log_.str(), testing::StartsWith("fold on test.neg: declined, input is not a neg\n"
                                              "fold on test.neg: fired\n"));
}

TEST_F(RewriteTest, EntersRegionsAndErasesDeadOps) {
  patterns_.Add(FoldDoubleNeg);
  config_.erase_dead_ops = true;
  ExpectRewrite(R"(
      (%0) = test.neg %a
      (%1) = test.neg %b
      (%dead) = "test.loop" () : () -> f32 {
          () = "cf.yield" (%1) : (f32) -> ()
      }
      (%effect) = "test.loop" () : () -> f32 {
          (%2) = test.neg %0
          () = "test.sink" (%2) : (f32) -> ()
          () = "cf.yield" () : () -> ()
      })",
                R"(
      (%effect) = "test.loop" () : () -> f32 {
          () = "test.sink" (%a) : (f32) -> ()
          () = "cf.yield" () : () -> ()
      })");
}

TEST_F(RewriteTest, StaysWithinItsRegion) {
  Value outside = Negate(Source(f32_), 2);
  Region& region = Any({}, {}, 1)->region(0);
  builder_.SetInsertionPointToStart(&region.emplace_back());
  Negate(outside, 1);
  ApplyPatternsGreedily(region, patterns_.Add(FoldDoubleNeg), {.erase_dead_ops = true});
  EXPECT_TRUE(region.front().empty());
  EXPECT_EQ(block_.size(), 4);
}

TEST_F(RewriteTest, LongChainsConvergeInEitherDirection) {
  patterns_.Add(FoldDoubleNeg);
  for (bool top_down : {true, false}) {
    Value x = Source(f32_);
    Operation* sink = Sink({Negate(x, 4000)});
    config_ = {.erase_dead_ops = true, .use_top_down_traversal = top_down, .max_iterations = 2};
    EXPECT_TRUE(Apply().converged);
    EXPECT_EQ(sink->operand_source(0), x);
    EXPECT_EQ(sink->prev(), x.defining_op());
  }
}

TEST_F(RewriteTest, EndlessPatternsAreStopped) {
  Negate(Source(f32_), 1);
  patterns_.Add(Renew);
  config_ = {.max_iterations = 2};
  EXPECT_FALSE(Apply().converged);
  config_ = {.max_num_rewrites = 5};
  EXPECT_EQ(Apply().num_rewrites, 5);
  config_ = {.strict_mode = GreedyRewriteStrictness::kExistingOps};
  auto [converged, rewrites] = Apply();
  EXPECT_TRUE(converged);
  EXPECT_EQ(rewrites, 1);
}

TEST_F(RewriteTest, TriesEveryKindOfRootByBenefit) {
  Value x = Source(f32_);
  builder_.Build<AddOp>(x, x);
  auto say = [](std::string what) {
    return [what](Operation*, PatternRewriter& rewriter) { return rewriter.Decline(what); };
  };
  patterns_.Add(say("any"), 0);
  patterns_.Add("test.add", say("name"));
  patterns_.Add([](PureTrait, PatternRewriter& rewriter) { return rewriter.Decline("trait"); });
  patterns_.Add([](CostInterface op, PatternRewriter& r) { return r.Decline(StrCat(op.Cost())); },
                5);
  Apply();
  EXPECT_EQ(log_.str(),
            "pattern 0 on test.any: declined, any\n"
            "pattern 3 on test.add: declined, 20\n"
            "pattern 1 on test.add: declined, name\n"
            "pattern 2 on test.add: declined, trait\n"
            "pattern 0 on test.add: declined, any\n");
}

TEST_F(RewriteTest, RewriterChecksUses) {
  Value x = Source(f32_), y = Source(f32_);
  Operation* user = Sink({x, x});
  PatternRewriter rewriter(x.defining_op());
  EXPECT_FALSE(rewriter.ReplaceOpWithIf(x.defining_op(), {y},
                                        [](OpOperand use) { return use.index() == 1; }));
  EXPECT_THAT(user->operands_source(), ElementsAre(x, y));
  EXPECT_ERROR(rewriter.EraseOp(x.defining_op()), "still used");
  rewriter.ReplaceOp(x.defining_op(), y);
  EXPECT_EQ(rewriter.Create(AnyOp::name(), {}, {}, {})->next(), y.defining_op());
}

TEST_F(RewriteTest, PatternClassesRunInAPass) {
  struct NegToAdd : OpRewritePattern<NegOp> {
    using OpRewritePattern::OpRewritePattern;
    bool Match(NegOp neg) const override { return !neg->use_empty(); }
    void Rewrite(NegOp neg, PatternRewriter& rewriter) const override {
      rewriter.ReplaceOpWithNewOp<AddOp>(neg, neg.x(), neg.x());
    }
  };
  struct SetPass : PatternRewritePass {
    explicit SetPass(RewritePatternSet& set) : PatternRewritePass("set", 1), set(set) {}
    RewritePatternSet InitializePatterns(IrContext*) override { return set; }
    RewritePatternSet& set;
  };
  Negate(Source(f32_), 3);
  PassManager manager(context_);
  manager.AddPass(std::make_unique<SetPass>(patterns_));
  EXPECT_ERROR(manager.Run(&program_), "pass set has no patterns");
  patterns_.Add<NegToAdd>(context_);
  EXPECT_TRUE(manager.Run(&program_));
  EXPECT_EQ(manager.passes()[0]->statistics().at("rewrites"), 2);
  EXPECT_TRUE(block_.back().prev()->isa<AddOp>());
}

TEST_F(RewriteTest, RuleFusesUnlessAnInteriorValueEscapes) {
  AddRule([](SourcePattern src, ResultPattern res) {
    src.Tensor("out") =
        src.Op("test.add")(src.Op("test.mul")(src.Tensor("x"), src.Tensor("x")), src.Tensor("y"));
    res.Tensor("out") = res.Op("test.fma")(res.Op("test.neg")(res.Tensor("x")),
                                           res.InputNoneTensor(), res.Tensor("y"));
  });
  const std::string square_plus = R"(
      (%0) = "test.mul" (%a, %a) : (f32, f32) -> f32
      (%1) = "test.add" (%0, %c) : (f32, f32) -> f32
      () = "test.sink" (%1) : (f32) -> ())";
  ExpectRewrite(square_plus, R"(
      (%0) = test.neg %a
      (%1) = "test.fma" (%0, <<NULL VALUE>>, %c) : (f32, <<NULL TYPE>>, f32) -> f32
      () = "test.sink" (%1) : (f32) -> ())");
  ExpectUnchanged(square_plus + "(%2) = test.neg %0", "interior value has a user outside");
  ExpectUnchanged(R"(
      (%0) = "test.mul" (%a, %b) : (f32, f32) -> f32
      (%1) = "test.add" (%0, %c) : (f32, f32) -> f32)");
  ExpectUnchanged(R"(
      (%0) = "test.mul" (%a, %a) : (f32, f32) -> f32
      (%1) = "test.add" (%0, %0) : (f32, f32) -> f32)",
                  "needed before");
  ExpectUnchanged(R"(
      (%0) = "test.mul" (%a, %a) : (f32, f32) -> f32
      () = "test.any" () : () -> () { (%1) = "test.add" (%0, %c) : (f32, f32) -> f32 })");
}

TEST_F(RewriteTest, RuleCapturesChecksAndComputesAttributes) {
  AddRule([](SourcePattern src, ResultPattern res) {
    drr::Op inner = src.Op("test.mul", {{"by", src.Attr("p")}, {"mode", src.Attr("mode")}});
    drr::Op outer =
        src.Op("test.mul",
               {{"by", src.Attr("q")}, {"mode", src.Attr("mode")}, {"exact", src.BoolAttr(false)}});
    src.Tensor("out") = outer(inner(src.Tensor("x")));
    src.RequireNativeCall([](const MatchContext& match) { return match.Attr<int32_t>("p") != 0; },
                          "p is zero");

    auto factors = res.ComputeAttr([](const MatchContext& match) {
      std::vector<int32_t> all = match.Attr<std::vector<int32_t>>("q");
      all.push_back(match.Attr<int32_t>("p"));
      return all;
    });
    res.Tensor("out") = res.Op(
        "test.fma",
        {{"by", factors}, {"mode", res.Attr("mode")}, {"tag", res.StrAttr("t")}})(res.Tensor("x"));
  });
  auto chain = [](std::string inner, std::string outer) {
    return StrCat(R"((%0) = "test.mul" (%a) {)", inner, "} : (f32) -> f32",
                  R"((%1) = "test.mul" (%0) {by:[(Int32)3],)", outer, "} : (f32) -> f32");
  };
  ExpectRewrite(
      chain("by:(Int32)2,mode:true", "exact:false,mode:true"),
      R"((%0) = "test.fma" (%a) {by:[(Int32)3,(Int32)2],mode:true,tag:"t"} : (f32) -> f32)");
  ExpectUnchanged(chain("by:(Int32)0,mode:true", "exact:false,mode:true"), "p is zero");
  ExpectUnchanged(chain("by:(Int32)2,mode:true", "exact:false,mode:false"));
  ExpectUnchanged(chain("by:(Int32)2,mode:true", "exact:true,mode:true"));
  ExpectUnchanged(chain("mode:true", "exact:false,mode:true"));
}

TEST_F(RewriteTest, RuleFindsSiblingsAndKeepsDefinitionsFirst) {
  AddRule([](SourcePattern src, ResultPattern res) {
    src.Tensor("n") = src.Op("test.neg")(src.Tensor("x"));
    src.Tensor("m") = src.Op("test.mul")(src.Tensor("x"), src.Tensor("y"));
    res.Tensor("xy") = res.Op("builtin.combine")(res.Tensor("x"), res.Tensor("y"));
    res.Op("test.fma")({&res.Tensor("xy")}, {&res.Tensor("n"), &res.Tensor("m")});
  });
  ExpectRewrite(R"(
      (%n) = test.neg %a
      () = "test.sink" (%n, %a) : (f32, f32) -> ()
      (%m) = "test.mul" (%a, %b) : (f32, f32) -> f32
      () = "test.sink" (%m) : (f32) -> ())",
                R"(
      (%v) = "builtin.combine" (%a, %b) : (f32, f32) -> vec[f32,f32]
      (%n, %m) = "test.fma" (%v) : (vec[f32,f32]) -> f32, f32
      () = "test.sink" (%n, %a) : (f32, f32) -> ()
      () = "test.sink" (%m) : (f32) -> ())");
  ExpectUnchanged(R"(
      (%n) = test.neg %a
      (%y) = "test.add" (%n, %n) : (f32, f32) -> f32
      (%m) = "test.mul" (%a, %y) : (f32, f32) -> f32)",
                  "needed before");
}

TEST_F(RewriteTest, RuleComparesShapesAndDtypes) {
  AddRule([](SourcePattern src, ResultPattern res) {
    src.Tensor("out") = src.Op("test.fma")(src.Tensor("x"));
    src.RequireEqual(src.Tensor("x").shape(), src.Tensor("out").shape());
    src.RequireEqual(src.Tensor("x").dtype(), src.Tensor("out").dtype());
    res.Tensor("out").Assign(res.Tensor("x"));
  });
  auto is_removed = [&](Type from, Type to) {
    Value x = Source(from);
    Operation* sink = Sink(builder_.Create(FmaOp::name(), {x}, {}, {to})->results());
    Apply();
    return sink->operand_source(0) == x;
  };
  EXPECT_TRUE(is_removed(Tensor({2}), Tensor({2})));
  EXPECT_FALSE(is_removed(Tensor({2}), Tensor({2, 1})));
  EXPECT_FALSE(is_removed(Tensor({-1}), Tensor({-1})));
  EXPECT_FALSE(is_removed(Tensor({2}), Tensor({2}, DataType::kInt64)));
}

TEST_F(RewriteTest, MalformedRulesAreRefused) {
  auto error_of = [&](Definition finish) {
    return ErrorOf([&] {
      AddRule([&](SourcePattern src, ResultPattern res) {
        src.Tensor("t") = src.Op("test.neg")(src.Tensor("x"));
        src.Tensor("out") = src.Op("test.neg")(src.Tensor("t"));
        finish(src, res);
      });
    });
  };
  EXPECT_EQ(error_of([](auto, auto) {}),
            "rule R: the result pattern defines no output of the source pattern");
  EXPECT_THAT(error_of([](auto, auto res) { res.Tensor("out") = res.Tensor("t"); }),
              HasSubstr("uses 't'"));
  EXPECT_THAT(error_of([](auto src, auto) { src.Op("test.neg")(src.Tensor("z")); }),
              HasSubstr("not connected"));
  EXPECT_THAT(error_of([](auto, auto res) { res.Op("test.nope")(); }),
              HasSubstr("unknown op 'test.nope'"));
  EXPECT_THAT(error_of([](auto, auto res) { res.Op("test.any", {{"k", res.Attr("k")}})(); }),
              HasSubstr("captures no attribute 'k'"));
}

}  // namespace
}  // namespace pir::test
