#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "paddle/ir/analysis_manager.h"
#include "paddle/ir/type_id.h"

namespace pir {

class IrContext;
class Operation;
class Program;

// A transformation that a PassManager runs.
class Pass {
 public:
  using Statistics = std::map<std::string, int64_t, std::less<>>;

  // Levels: 0 required; 1 folding, CSE and memory; 2 fusion; 3 layout; 4 may change precision.
  Pass(std::string name, int opt_level) : name_(std::move(name)), opt_level_(opt_level) {}
  virtual ~Pass() = default;

  const std::string& name() const { return name_; }
  int opt_level() const { return opt_level_; }
  // Totals for the latest PassManager::Run.
  const Statistics& statistics() const { return statistics_; }

  // Options. `Set` takes ownership. `Get` throws if the option is absent or of another type.
  template <typename T>
  void Set(std::string_view key, T* value) {
    SetOption(key, {TypeId::get<T>(), std::shared_ptr<T>(value)});
  }
  template <typename T>
  void SetNotOwned(std::string_view key, T* value) {
    SetOption(key, {TypeId::get<T>(), std::shared_ptr<T>(value, [](T*) {})});
  }
  template <typename T>
  T& Get(std::string_view key) const {
    return *static_cast<T*>(GetOption(key, TypeId::get<T>()));
  }
  bool Has(std::string_view key) const { return options_.contains(key); }

 protected:
  // Called at the start of each PassManager::Run; false fails that run.
  virtual bool Initialize(IrContext* /*context*/) { return true; }
  // By default, the module and every other op that has regions.
  virtual bool CanApplyOn(Operation* op) const;
  virtual void Run(Operation* op) = 0;

  // Makes PassManager::Run stop after this pass, and return false.
  void SignalPassFailure() { failed_ = true; }
  void AddStatistics(std::string_view counter, int64_t count);
  void AddStatistics(int64_t rewrites) { AddStatistics("rewrites", rewrites); }
  // For the op being run on.
  AnalysisManager& analysis_manager() const;

 private:
  friend class PassManager;

  struct Option {
    TypeId type;
    std::shared_ptr<void> value;
  };
  void SetOption(std::string_view key, Option option);
  void* GetOption(std::string_view key, TypeId type) const;

  std::string name_;
  int opt_level_;
  bool failed_ = false;
  AnalysisManager* analyses_ = nullptr;
  Statistics statistics_;
  std::map<std::string, Option, std::less<>> options_;
};

// A pass that calls `run` once, on the whole program.
std::unique_ptr<Pass> MakePass(std::string name, std::function<void(Program&)> run,
                               int opt_level = 0);

}  // namespace pir
