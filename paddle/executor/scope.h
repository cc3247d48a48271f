// Where the values of a running program are kept.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "paddle/dialect/op/var.h"
#include "paddle/lowering/names.h"

namespace pir {

// A tensor, a list of them, or nothing: before it is computed, after its last use, or if it is an
// absent optional value.
struct Variable {
  Tensor tensor;
  // A vec or a tensor array. Copies share it, and it changes only while it has one owner.
  std::shared_ptr<Vars> list;
};

// Prints `float32[2, 3]`, a list of those, or `none`.
std::ostream& operator<<(std::ostream& os, const Variable& variable);

// The variables of all blocks, by id.
class Scope {
 public:
  Variable& operator[](int id) { return variables_[id]; }
  const Variable& operator[](int id) const { return variables_[id]; }
  int size() const { return static_cast<int>(variables_.size()); }

  // Returns the new variable's id.
  int Add(Variable variable = {}) {
    variables_.push_back(std::move(variable));
    return size() - 1;
  }

 private:
  std::vector<Variable> variables_;
};

// Relates the values of a lowered program to variables and names. Safe to use from several threads.
class ValueExecutionInfo {
 public:
  // Throws if the program lacks a parameter that it reads.
  explicit ValueExecutionInfo(const Program& program);

  int GetVarId(Value value) const { return ids_.at(value); }
  // One name for a tensor, one for each element of a vec, and none for anything else.
  const std::vector<std::string>& GetVarNames(Value value) const;
  // The variable in which a `pd_op.while` keeps its next condition.
  int GetConditionId(const Operation* loop) const { return conditions_.at(loop); }

  // As it is between runs: holding the parameters and nothing else.
  const Scope& initial_scope() const { return initial_scope_; }

 private:
  const Program& program_;
  Scope initial_scope_;
  std::unordered_map<Value, int> ids_;
  std::unordered_map<const Operation*, int> conditions_;
  // Only hooks ask for names.
  mutable std::once_flag named_;
  mutable std::optional<ValueNames> names_;
};

}  // namespace pir
