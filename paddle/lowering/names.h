// What hooks, taps and errors call ops and tensors. The names follow from the loaded program alone,
// and neither taps, dtype transfer nor lowering change them.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "paddle/ir/program.h"

namespace pir {

// An op's id in the source program. The lowering puts it on every op.
inline constexpr std::string_view kOriginId = "origin_id";

// Sets an op apart from those of the source, so that it shifts none of their ids.
void MarkInserted(Operation* op);

// Numbers all the ops in the order of the text, from 0, and then the inserted ones.
class OpIds {
 public:
  explicit OpIds(const Program& program);

  int64_t operator[](const Operation* op) const { return ids_.at(op); }
  // The first id that no op has.
  int64_t end() const { return end_; }

 private:
  std::unordered_map<const Operation*, int64_t> ids_;
  int64_t end_ = 0;
};

// The name of the op in the source program, such as "pd_op.relu".
const std::string& SourceName(const Operation& op);
// "pd_op.relu:7"
std::string OpLabel(const Operation& op, int64_t id);
// "op 7 (relu)"
std::string OpInMessage(const Operation& op, int64_t id);

// Whether the op only passes tensors on: an input, output, parameter or tap, or the packing or
// unpacking of a vec.
bool OnlyPassesOn(const Operation& op);

// A tensor has the name of its input or output, or else the model's own. Otherwise it is named for
// its op: `relu_7.out_0`, `split_8.out_0[2]` in a vec, and `while_9.arg_1` in a loop's body.
class ValueNames {
 public:
  ValueNames(const Program& program, const OpIds& ids);

  // One name for a tensor, one for each element of a vec, and none for anything else.
  const std::vector<std::string>& operator[](Value value) const { return names_.at(value); }

 private:
  std::string OwnName(Value value) const;
  std::vector<std::string> Derive(Value value, const std::string& fallback) const;

  std::unordered_map<Value, std::string> fetched_;
  std::unordered_map<Value, std::vector<std::string>> names_;
};

}  // namespace pir
