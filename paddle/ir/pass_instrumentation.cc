// The instrumentations that PassManager offers: IR printing, timing and statistics.
#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>

#include "paddle/common/strings.h"
#include "paddle/ir/pass_manager.h"
#include "paddle/ir/program.h"

namespace pir {
namespace {

// Keeps the passes in the order of their first runs.
void Remember(std::vector<const Pass*>& passes, const Pass* pass) {
  if (std::ranges::find(passes, pass) == passes.end()) passes.push_back(pass);
}

class IrPrinting : public PassInstrumentation {
 public:
  IrPrinting(std::ostream& os, IRPrinterOption option) : os_(os), option_(std::move(option)) {}

  void RunBeforePass(Pass* pass, Operation* op) override {
    if (!Selects(*pass)) return;
    before_ = Text(op);
    if (option_.print_before) os_ << Title("before", *pass, op) << '\n' << before_;
  }

  void RunAfterPass(Pass* pass, Operation* op) override {
    if (!Selects(*pass) || !option_.print_after) return;
    std::string after = Text(op);
    bool skip = option_.print_on_change && after == before_;
    os_ << Title("after", *pass, op) << (skip ? ": unchanged\n" : "\n" + after);
  }

 private:
  bool Selects(const Pass& pass) const { return !option_.filter || option_.filter(pass); }

  // The title is a comment, so a module's dump parses as it is.
  static std::string Title(std::string_view when, const Pass& pass, const Operation* op) {
    return StrCat("// IR ", when, " ", pass.name(), op->GetParentOp() ? " on " + op->name() : "");
  }
  static std::string Text(const Operation* op) {
    return op->GetParentOp() ? StrCat(*op, "\n") : op->GetParentProgram()->ToString();
  }

  std::ostream& os_;
  IRPrinterOption option_;
  std::string before_;
};

class PassTiming : public PassInstrumentation {
 public:
  explicit PassTiming(std::ostream& os) : os_(os) {}

  void RunBeforePipeline(Operation*) override {
    passes_.clear();
    elapsed_.clear();
    pipeline_start_ = Clock::now();
  }
  void RunBeforePass(Pass*, Operation*) override { pass_start_ = Clock::now(); }
  void RunAfterPass(Pass* pass, Operation*) override {
    elapsed_[pass] += Clock::now() - pass_start_;
    Remember(passes_, pass);
  }

  void RunAfterPipeline(Operation*) override {
    Milliseconds total = Clock::now() - pipeline_start_;
    os_ << "Pass timing\n";
    for (const Pass* pass : passes_) PrintRow(elapsed_[pass], pass->name());
    PrintRow(total, "total, with verification");
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;

  void PrintRow(Milliseconds time, std::string_view name) {
    os_ << StrCat(std::fixed, std::setprecision(3), std::setw(10), time.count(), " ms  ", name,
                  "\n");
  }

  std::ostream& os_;
  std::vector<const Pass*> passes_;
  Clock::time_point pipeline_start_;
  Clock::time_point pass_start_;
  std::map<const Pass*, Milliseconds> elapsed_;
};

class StatisticsPrinting : public PassInstrumentation {
 public:
  explicit StatisticsPrinting(std::ostream& os) : os_(os) {}

  void RunBeforePipeline(Operation*) override { passes_.clear(); }
  void RunAfterPass(Pass* pass, Operation*) override { Remember(passes_, pass); }

  void RunAfterPipeline(Operation*) override {
    os_ << "Pass statistics\n";
    for (const Pass* pass : passes_) {
      for (const auto& [counter, count] : pass->statistics()) {
        os_ << StrCat(std::setw(10), count, "  ", pass->name(), ": ", counter, "\n");
      }
    }
  }

 private:
  std::ostream& os_;
  std::vector<const Pass*> passes_;
};

}  // namespace

void PassManager::EnableIRPrinting(IRPrinterOption option) {
  EnableIRPrinting(std::clog, std::move(option));
}
void PassManager::EnableIRPrinting(std::ostream& os, IRPrinterOption option) {
  AddInstrumentation(std::make_unique<IrPrinting>(os, std::move(option)));
}

void PassManager::EnablePassTiming() { EnablePassTiming(std::clog); }
void PassManager::EnablePassTiming(std::ostream& os) {
  AddInstrumentation(std::make_unique<PassTiming>(os));
}

void PassManager::EnablePrintStatistics() { EnablePrintStatistics(std::clog); }
void PassManager::EnablePrintStatistics(std::ostream& os) {
  AddInstrumentation(std::make_unique<StatisticsPrinting>(os));
}

}  // namespace pir
