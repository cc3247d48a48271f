// The operations that are not polynomial. Each simplifies as far as it can before making an atom.
#include <algorithm>
#include <numeric>
#include <utility>

#include "paddle/shape/dim.h"
#include "paddle/shape/polynomial.h"

namespace pir {
namespace {

using Kind = Atom::Kind;

std::optional<Term> DivideTerm(Term dividend, const Term& divisor) {
  const int64_t quotient = CheckedFloorDiv(dividend.coefficient, divisor.coefficient);
  if (CheckedMultiply(quotient, divisor.coefficient) != dividend.coefficient) return std::nullopt;
  dividend.coefficient = quotient;
  for (const auto& factor : divisor.factors) {
    const auto found = std::ranges::find_if(
        dividend.factors, [&](const auto& atom) { return CompareAtoms(*atom, *factor) == 0; });
    if (found == dividend.factors.end()) return std::nullopt;
    dividend.factors.erase(found);
  }
  return dividend;
}

// Long division, as a reshape's -1 needs: (2*S0*S1 + 2*S0) / (S1 + 1) = 2*S0.
std::optional<Dim> DivideExactly(Dim a, const Dim& b) {
  const Term leading = Polynomial::AllTerms(b)[0];
  Dim quotient;
  while (a != 0) {
    const std::optional<Term> term = DivideTerm(Polynomial::AllTerms(a)[0], leading);
    if (!term) return std::nullopt;
    const Dim step = Polynomial::Sum({*term});
    quotient += step;
    a = a - step * b;
  }
  return quotient;
}

// The atom of a term that is `something / number` and nothing else.
const Atom* LoneQuotient(const Term& term) {
  if (term.coefficient != 1 || term.factors.size() != 1) return nullptr;
  const Atom& atom = *term.factors[0];
  return atom.kind == Kind::kFloorDiv && atom.operands[1].is_constant() ? &atom : nullptr;
}

int64_t DivideBound(int64_t bound, int64_t positive) {
  return bound == INT64_MIN || bound == INT64_MAX ? bound : CheckedFloorDiv(bound, positive);
}

Dim DivideByNumber(const Dim& a, int64_t divisor) {
  // (d*x + y) / d = x + y / d
  const int64_t constant = CheckedFloorDiv(Polynomial::constant(a), divisor);
  std::vector<Term> whole = {{constant, {}}};
  std::vector<Term> rest;
  int64_t common = divisor;
  for (const Term& term : Polynomial::terms(a)) {
    if (term.coefficient % divisor == 0) {
      whole.push_back({term.coefficient / divisor, term.factors});
    } else {
      rest.push_back(term);
      common = std::gcd(common, term.coefficient % divisor);
    }
  }
  const Dim quotient = Polynomial::Sum(std::move(whole));
  if (rest.empty()) return quotient;

  // (g*x + c) / (g*d) = (x + c/g) / d
  for (Term& term : rest) term.coefficient /= common;
  rest.push_back({(Polynomial::constant(a) - CheckedMultiply(constant, divisor)) / common, {}});
  divisor /= common;
  const Dim remainder = Polynomial::Sum(rest);

  // (x/b + y) / d = (x + b*y) / (b*d), so a stack of strided layers is one division.
  for (const Term& term : rest) {
    if (const Atom* inner = LoneQuotient(term)) {
      const Dim others = remainder - Polynomial::Sum({term});
      const Dim& b = inner->operands[1];
      return quotient + FloorDiv(inner->operands[0] + b * others, b * divisor);
    }
  }
  const Interval bounds = {DivideBound(remainder.bounds().min, divisor),
                           DivideBound(remainder.bounds().max, divisor)};
  return quotient + Polynomial::Of({Kind::kFloorDiv, {}, {remainder, divisor}, bounds});
}

bool IsAtMost(const Dim& a, const Dim& b) {
  if (a.bounds().max <= b.bounds().min) return true;
  // Open ends of slices are near the limits of int64_t, where the difference would overflow.
  const auto is_huge = [](const Dim& d) {
    return !Interval{INT64_MIN / 4, INT64_MAX / 4}.Contains(Polynomial::constant(d));
  };
  return !is_huge(a) && !is_huge(b) && (b - a).bounds().min >= 0;
}

Dim Commutative(Kind kind, const Dim& a, const Dim& b, Interval bounds) {
  return Polynomial::Of({kind, {}, Dim::Compare(a, b) < 0 ? Shape{a, b} : Shape{b, a}, bounds});
}

}  // namespace

Dim FloorDiv(const Dim& a, const Dim& b) {
  if (b.is_constant()) {
    if (a.is_constant()) return CheckedFloorDiv(a.value(), b.value());
    PIR_REQUIRE(b != 0, "a size is divided by zero");
    return b.value() < 0 ? FloorDiv(-a, -b) : DivideByNumber(a, b.value());
  }
  if (std::optional<Dim> quotient = DivideExactly(a, b)) return *quotient;
  const bool natural = a.bounds().min >= 0 && b.bounds().min >= 0;
  const Interval bounds = natural ? Interval{0, a.bounds().max} : Interval{INT64_MIN, INT64_MAX};
  return Polynomial::Of({Kind::kFloorDiv, {}, {a, b}, bounds});
}

Dim Min(const Dim& a, const Dim& b) {
  if (IsAtMost(a, b)) return a;
  if (IsAtMost(b, a)) return b;
  const Interval x = a.bounds();
  const Interval y = b.bounds();
  return Commutative(Kind::kMin, a, b, {std::min(x.min, y.min), std::min(x.max, y.max)});
}

Dim Max(const Dim& a, const Dim& b) {
  if (IsAtMost(a, b)) return b;
  if (IsAtMost(b, a)) return a;
  const Interval x = a.bounds();
  const Interval y = b.bounds();
  return Commutative(Kind::kMax, a, b, {std::max(x.min, y.min), std::max(x.max, y.max)});
}

Dim IfNegative(const Dim& test, const Dim& a, const Dim& b) {
  if (test.bounds().max < 0 || a == b) return a;
  if (test.bounds().min >= 0) return b;
  const Interval x = a.bounds();
  const Interval y = b.bounds();
  return Polynomial::Of(
      {Kind::kIfNegative, {}, {test, a, b}, {std::min(x.min, y.min), std::max(x.max, y.max)}});
}

}  // namespace pir
