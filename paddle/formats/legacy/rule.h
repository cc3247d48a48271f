// The table that says what each legacy op becomes. A row is usually just a pattern:
//
//   {"top_k_v2", "topk(X, K/k) -> Out, Indices"}
//   {"transpose2", "transpose(X, perm=axis)"}
//
//   topk(...)   The pd_op. Without a name, it has the legacy op's.
//   X, K/k      Its operands in order. Of `a/b/c`, the first that the op has is taken: an input
//               slot, an attribute, or a literal such as `-1`. `_` is an absent operand.
//   perm=axis   An attribute from another name or a literal. All others keep their names.
//   ~Seed       An input slot that inference ignores. A slot that is not mentioned is refused.
//   -> Out, _   The output slots of its results in order; `Out` if none are given.
//   Out[1]      Files from before Paddle had rank 0 declare this result as [1], and mean it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace pir::legacy {

class OpTranslator;

struct Rule {
  std::string_view ops;  // With spaces between them.
  std::string_view pattern;
  // For an op that needs more than `Emit()`.
  void (*translate)(OpTranslator&) = nullptr;
};

struct Pattern {
  struct Rename {
    std::string_view attribute;
    std::string_view sources;
  };
  struct Result {
    std::string_view slot;
    bool may_be_scalar;
  };

  Pattern(std::string_view text, std::string_view legacy_op);

  std::string_view op;
  std::vector<std::string_view> operands;
  std::vector<Rename> renames;
  std::vector<std::string_view> ignored;
  std::vector<Result> results;
};

// The pieces of `text`, without the spaces around them.
std::vector<std::string_view> Split(std::string_view text, char separator);

// Null if there is none.
const Rule* FindRule(std::string_view op);

// The parts of the table.
std::span<const Rule> MathRules();
std::span<const Rule> TensorRules();
std::span<const Rule> NetworkRules();

}  // namespace pir::legacy
