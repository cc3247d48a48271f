#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "paddle/ir/program.h"

namespace pir {

// Where each value of a program is needed for the last time.
//
// A value that an `if` captures dies in whichever branch runs. One that a loop captures lives until
// the loop ends. Parameters never die.
class Liveness {
 public:
  explicit Liveness(const Program& program);

  // The result of `prim.bind` is its operand under another type, so the two live and die as one.
  // All the lists below are of roots.
  static Value Root(Value value);

  // Whether nothing reads the value afterwards: no later operand of the op, nor the op's regions.
  bool IsLastUse(const Operation& op, size_t operand) const {
    return ops_.at(&op).is_last_use[operand];
  }
  // What the op was the last to read, and its results that nobody reads.
  std::span<const Value> DeadAfter(const Operation& op) const { return ops_.at(&op).dead; }
  // The block's unused arguments, and what only the other branch would have read.
  std::span<const Value> DeadOnEntry(const Block& block) const { return blocks_.at(&block); }

 private:
  class Analysis;
  struct Deaths {
    std::vector<bool> is_last_use;
    std::vector<Value> dead;
  };

  std::unordered_map<const Operation*, Deaths> ops_;
  std::unordered_map<const Block*, std::vector<Value>> blocks_;
};

}  // namespace pir
