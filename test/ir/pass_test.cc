#include <sstream>

#include "paddle/ir/pass_manager.h"
#include "paddle/ir/pass_registry.h"
#include "test/ir/test_dialect.h"

namespace pir::test {
namespace {

using Log = std::vector<std::string>;

// Counts the ops that it runs on, and logs them to its option "log".
class VisitPass : public Pass {
 public:
  explicit VisitPass(std::string name = "visit", int level = 0) : Pass(std::move(name), level) {}

 private:
  void Run(Operation* op) override {
    if (Has("log")) Get<Log>("log").push_back(name() + " " + op->name());
    if (Has("fail")) SignalPassFailure();
    AddStatistics("visits", 1);
  }
};

class PassTest : public IrTest {
 protected:
  Pass& AddVisitPass(std::string name, int level = 0) {
    manager_.AddPass(std::make_unique<VisitPass>(name, level));
    manager_.passes().back()->SetNotOwned("log", &log_);
    return *manager_.passes().back();
  }

  PassManager manager_{context_};
  Log log_;
  std::ostringstream output_;
};

TEST_F(PassTest, RunsTheListOnTheModuleThenOnNestedOps) {
  Any({}, {}, 1);
  Sink({});
  AddVisitPass("a");
  AddVisitPass("above-the-level", 3);
  manager_.AddPass("function",
                   [&](Program& program) { log_.push_back(StrCat(program.num_ops())); });
  AddVisitPass("b", 2);
  EXPECT_TRUE(manager_.Run(&program_));
  EXPECT_THAT(log_,
              ElementsAre("a builtin.module", "2", "b builtin.module", "a test.any", "b test.any"));
}

TEST_F(PassTest, StopsAtAFailure) {
  AddVisitPass("a").Set("fail", new bool(true));
  AddVisitPass("b");
  EXPECT_FALSE(manager_.Run(&program_));
  EXPECT_THAT(log_, ElementsAre("a builtin.module"));
}

TEST_F(PassTest, ErrorsNameThePass) {
  manager_.AddPass("picky", [](Program&) { Throw<Unimplemented>("no"); });
  EXPECT_THROW(manager_.Run(&program_), Unimplemented);
  EXPECT_ERROR(manager_.Run(&program_), "pass picky: no");
  EXPECT_ERROR(AddVisitPass("a").Get<int>("log"), "option 'log' of pass a has another type");
}

TEST_F(PassTest, VerifiesAfterEachPassUnlessToldNotTo) {
  Value x = Source(f32_);
  Operation* user = Sink({x});
  manager_.AddPass("careless", [&](Program&) { user->MoveBefore(x.defining_op()); });
  EXPECT_ERROR(manager_.Run(&program_), "invalid IR after pass careless: op 0: test.sink");
  manager_.EnableVerifier(false);
  EXPECT_TRUE(manager_.Run(&program_));
}

TEST_F(PassTest, InstrumentationsNest) {
  struct Tracer : PassInstrumentation {
    Tracer(Log& log, std::string tag) : log(log), tag(tag) {}
    void RunBeforePipeline(Operation*) override { log.push_back("{" + tag); }
    void RunAfterPipeline(Operation*) override { log.push_back(tag + "}"); }
    void RunBeforePass(Pass*, Operation*) override { log.push_back("(" + tag); }
    void RunAfterPass(Pass*, Operation*) override { log.push_back(tag + ")"); }
    Log& log;
    std::string tag;
  };
  manager_.AddInstrumentation(std::make_unique<Tracer>(log_, "1"));
  manager_.AddInstrumentation(std::make_unique<Tracer>(log_, "2"));
  AddVisitPass("a");
  manager_.Run(&program_);
  EXPECT_EQ(StrJoin(log_, " "), "{1 {2 (1 (2 a builtin.module 2) 1) 2} 1}");
}

TEST_F(PassTest, PrintsTheIrWhenItChanges) {
  manager_.AddPass("grow", [&](Program&) { Sink({}); });
  AddVisitPass("idle");
  AddVisitPass("hidden");
  manager_.EnableIRPrinting(output_,
                            {.filter = [](const Pass& p) { return p.name() != "hidden"; }});
  manager_.Run(&program_);
  EXPECT_EQ(output_.str(),
            "// IR after grow\n" + program_.ToString() + "// IR after idle: unchanged\n");
}

TEST_F(PassTest, PrintsTimingAndStatistics) {
  Any({}, {}, 1);
  AddVisitPass("a");
  manager_.Run(&program_);
  manager_.EnablePassTiming(output_);
  manager_.EnablePrintStatistics(output_);
  manager_.Run(&program_);
  EXPECT_THAT(output_.str(),
              testing::MatchesRegex("Pass statistics\n +2  a: visits\n"
                                    "Pass timing\n +[0-9.]+ ms  a\n +[0-9.]+ ms  total.*"));
}

TEST_F(PassTest, AnalysesLastWhileTheyArePreserved) {
  struct Size {
    explicit Size(Operation* op) : ops(op->region(0).front().size()) {}
    size_t ops;
  };
  struct Grow : Pass {
    Grow(Log& log, bool preserve) : Pass("grow", 0), log(log), preserve(preserve) {}
    void Run(Operation* op) override {
      log.push_back(StrCat(analysis_manager().GetAnalysis<Size>().ops));
      Builder(op->ir_context(), &op->region(0).front()).Create(SinkOp::name(), {}, {}, {});
      if (preserve) analysis_manager().Preserve<Size>();
    }
    Log& log;
    bool preserve;
  };
  for (bool preserve : {true, false, false})
    manager_.AddPass(std::make_unique<Grow>(log_, preserve));
  manager_.Run(&program_);
  EXPECT_THAT(log_, ElementsAre("0", "0", "2"));
}

TEST_F(PassTest, RegistryMakesPassesByName) {
  EXPECT_EQ(PassRegistry::Instance().Get("visit")->name(), "visit");
  EXPECT_FALSE(PassRegistry::Instance().Insert("visit", nullptr));
  EXPECT_ERROR(PassRegistry::Instance().Get("vist"), "unknown pass 'vist'; the passes are [visit]");
}

}  // namespace
}  // namespace pir::test

USE_PIR_PASS(visit);
REGISTER_IR_PASS(visit, pir::test::VisitPass);
