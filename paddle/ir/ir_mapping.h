#pragma once

#include <unordered_map>

#include "paddle/ir/value.h"

namespace pir {

// Originals and their copies. Cloning reads operands from it and records what it makes.
class IrMapping {
 public:
  void Add(Value from, Value to) { values_[from] = to; }
  void Add(const Operation* from, Operation* to) { ops_[from] = to; }

  bool Has(Value from) const { return values_.contains(from); }
  bool Has(const Operation* from) const { return ops_.contains(from); }

  // A value that has no entry stands for itself.
  Value Lookup(Value from) const {
    auto it = values_.find(from);
    return it == values_.end() ? from : it->second;
  }
  // Null if there is no entry.
  Operation* Lookup(const Operation* from) const {
    auto it = ops_.find(from);
    return it == ops_.end() ? nullptr : it->second;
  }

 private:
  std::unordered_map<Value, Value> values_;
  std::unordered_map<const Operation*, Operation*> ops_;
};

}  // namespace pir
