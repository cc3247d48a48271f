// The representation behind Dim. Private to this folder.
#pragma once

#include <memory>
#include <vector>

#include "paddle/shape/dim.h"

namespace pir {

// A factor that polynomial arithmetic cannot look into.
struct Atom {
  enum class Kind { kSymbol, kFloorDiv, kMin, kMax, kIfNegative };

  Kind kind;
  Symbol symbol{};
  std::vector<Dim> operands;
  Interval bounds{};
};

struct Term {
  int64_t coefficient;
  std::vector<std::shared_ptr<const Atom>> factors;  // Sorted.
};

struct Dim::Terms {
  std::vector<Term> terms;  // Sorted, the highest degree first. None is zero or constant.
  Interval bounds;          // Of their sum.
  int64_t size;             // Atoms in the whole tree, which bounds the cost of any walk.
};

struct Polynomial {
  // The terms apart from the constant one.
  static std::span<const Term> terms(const Dim& dim) {
    return dim.terms_ ? std::span(dim.terms_->terms) : std::span<const Term>();
  }
  static int64_t constant(const Dim& dim) { return dim.constant_; }
  // All terms, the constant one last unless it is zero.
  static std::vector<Term> AllTerms(const Dim& dim);
  // Sorts and merges the terms.
  static Dim Sum(std::vector<Term> terms);
  static Dim Of(Atom atom);
};

std::strong_ordering CompareAtoms(const Atom& a, const Atom& b);

int64_t CheckedAdd(int64_t a, int64_t b);
int64_t CheckedMultiply(int64_t a, int64_t b);
int64_t CheckedFloorDiv(int64_t a, int64_t b);

}  // namespace pir
