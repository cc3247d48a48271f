// Integers that may be known only at run time: extents, offsets and counts.
#pragma once

#include <compare>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "paddle/common/errors.h"

namespace pir {

// Thrown when a number is needed and only an expression is at hand. The compiler catches it and
// leaves the op to be worked out at run time.
class NotStatic : public Error {
  using Error::Error;
};

// Inclusive bounds; the limits of int64_t stand for "unbounded".
struct Interval {
  int64_t min;
  int64_t max;

  bool Contains(int64_t value) const { return min <= value && value <= max; }
};

struct Symbol {
  enum class Kind : char {
    kExtent = 'S',   // An input's extent: from 1 to kMaxExtent.
    kCount = 'N',    // An extent that depends on data: from 0 to kMaxExtent.
    kInteger = 'V',  // An element of a tensor: any integer.
  };
  static constexpr int64_t kMaxExtent = INT32_MAX;

  int id;  // Its index in the table of values. Ids are unique across kinds.
  Kind kind;

  Interval bounds() const;
  auto operator<=>(const Symbol&) const = default;
};

// A number, or a polynomial over symbols, quotients, minima and maxima. Expressions are kept in a
// canonical form, so `==` is true for most pairs that are always equal and never for others.
// Arithmetic that overflows throws. Numbers never allocate.
class Dim {
 public:
  Dim(int64_t value = 0) : constant_(value) {}  // NOLINT(google-explicit-constructor)
  explicit Dim(Symbol symbol);

  bool is_constant() const { return terms_ == nullptr; }
  // Throws NotStatic for an expression.
  int64_t value() const { return is_constant() ? constant_ : ThrowNotStatic(); }
  // The symbol, if the expression is nothing else.
  std::optional<Symbol> symbol() const;
  Interval bounds() const;

  int64_t Evaluate(std::span<const int64_t> symbols) const {
    return is_constant() ? constant_ : EvaluateTerms(symbols);
  }
  // Appends the symbols that it mentions and that `symbols` lacks.
  void CollectSymbols(std::vector<Symbol>& symbols) const;
  size_t Hash() const;

  // Reads what `<<` prints.
  static Dim Parse(std::string_view text);

  friend bool operator==(const Dim& a, const Dim& b) {
    return a.constant_ == b.constant_ && (a.terms_ == b.terms_ || Compare(a, b) == 0);
  }
  // An order for sorting and for maps. It says nothing about the values.
  static std::strong_ordering Compare(const Dim& a, const Dim& b);

 private:
  friend struct Polynomial;
  struct Terms;

  [[noreturn]] int64_t ThrowNotStatic() const;
  int64_t EvaluateTerms(std::span<const int64_t> symbols) const;

  int64_t constant_ = 0;
  std::shared_ptr<const Terms> terms_;
};

Dim operator+(const Dim& a, const Dim& b);
Dim operator*(const Dim& a, const Dim& b);
inline Dim operator-(const Dim& a) { return a * -1; }
inline Dim operator-(const Dim& a, const Dim& b) { return a + -b; }
inline Dim& operator+=(Dim& a, const Dim& b) { return a = a + b; }
inline Dim& operator*=(Dim& a, const Dim& b) { return a = a * b; }

// Division rounds down, and the remainder has the divisor's sign. A zero divisor throws.
Dim FloorDiv(const Dim& a, const Dim& b);
inline Dim CeilDiv(const Dim& a, const Dim& positive) {
  return FloorDiv(a + positive - 1, positive);
}
inline Dim Mod(const Dim& a, const Dim& b) { return a - FloorDiv(a, b) * b; }
Dim Min(const Dim& a, const Dim& b);
Dim Max(const Dim& a, const Dim& b);
// `test < 0 ? a : b`
Dim IfNegative(const Dim& test, const Dim& a, const Dim& b);

std::ostream& operator<<(std::ostream& os, const Dim& dim);

using Ints = std::vector<int64_t>;
using Shape = std::vector<Dim>;

inline Shape ToShape(std::span<const int64_t> ints) { return {ints.begin(), ints.end()}; }
// Throws NotStatic unless all are numbers.
Ints ToInts(std::span<const Dim> dims);
Ints Evaluate(std::span<const Dim> dims, std::span<const int64_t> symbols);
bool IsStatic(std::span<const Dim> dims);
Dim Product(std::span<const Dim> dims);
// The strides, in elements, of a row-major tensor.
Shape RowMajorStrides(std::span<const Dim> shape);

}  // namespace pir

template <>
struct std::hash<pir::Dim> {
  size_t operator()(const pir::Dim& dim) const { return dim.Hash(); }
};
