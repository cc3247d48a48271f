#pragma once

#include <map>
#include <memory>
#include <set>

#include "paddle/ir/type_id.h"

namespace pir {

class Operation;

// Caches facts about one op between passes. An analysis is any class with a constructor from
// Operation*. After each pass, those that the pass did not mark as preserved are dropped.
class AnalysisManager {
 public:
  explicit AnalysisManager(Operation* op) : op_(op) {}

  template <typename Analysis>
  Analysis& GetAnalysis() {
    std::shared_ptr<void>& slot = cache_[TypeId::get<Analysis>()];
    if (!slot) slot = std::make_shared<Analysis>(op_);
    return *static_cast<Analysis*>(slot.get());
  }

  // Null unless it is computed already.
  template <typename Analysis>
  Analysis* GetCachedAnalysis() const {
    auto it = cache_.find(TypeId::get<Analysis>());
    return it == cache_.end() ? nullptr : static_cast<Analysis*>(it->second.get());
  }

  template <typename Analysis>
  void Preserve() {
    preserved_.insert(TypeId::get<Analysis>());
  }
  void PreserveAll() { all_preserved_ = true; }

  // Drops what is not preserved, and forgets the marks.
  void Invalidate();

 private:
  Operation* op_;
  std::map<TypeId, std::shared_ptr<void>> cache_;
  std::set<TypeId> preserved_;
  bool all_preserved_ = false;
};

}  // namespace pir
