#include "paddle/ir/pass.h"

#include "paddle/common/errors.h"
#include "paddle/ir/program.h"

namespace pir {
namespace {

class FunctionPass : public Pass {
 public:
  FunctionPass(std::string name, std::function<void(Program&)> run, int opt_level)
      : Pass(std::move(name), opt_level), run_(std::move(run)) {}

 private:
  bool CanApplyOn(Operation* op) const override { return !op->GetParentOp(); }
  void Run(Operation* op) override { run_(*op->GetParentProgram()); }

  std::function<void(Program&)> run_;
};

}  // namespace

void AnalysisManager::Invalidate() {
  if (!all_preserved_) {
    std::erase_if(cache_, [&](const auto& entry) { return !preserved_.contains(entry.first); });
  }
  preserved_.clear();
  all_preserved_ = false;
}

bool Pass::CanApplyOn(Operation* op) const { return op->num_regions() > 0; }

void Pass::AddStatistics(std::string_view counter, int64_t count) {
  statistics_[std::string(counter)] += count;
}

AnalysisManager& Pass::analysis_manager() const {
  PIR_REQUIRE(analyses_, "pass ", name_, " has analyses only while it runs");
  return *analyses_;
}

void Pass::SetOption(std::string_view key, Option option) {
  options_.insert_or_assign(std::string(key), std::move(option));
}

void* Pass::GetOption(std::string_view key, TypeId type) const {
  auto it = options_.find(key);
  PIR_REQUIRE(it != options_.end(), "option '", key, "' of pass ", name_, " is not set");
  PIR_REQUIRE(it->second.type == type, "option '", key, "' of pass ", name_, " has another type");
  return it->second.value.get();
}

std::unique_ptr<Pass> MakePass(std::string name, std::function<void(Program&)> run, int opt_level) {
  return std::make_unique<FunctionPass>(std::move(name), std::move(run), opt_level);
}

}  // namespace pir
