// Polynomial arithmetic in canonical form, with bounds and evaluation.
#include "paddle/shape/dim.h"

#include <algorithm>
#include <utility>

#include "paddle/shape/polynomial.h"

namespace pir {
namespace {

// Real models stay below a hundred. Larger expressions are left to run time, so that a hostile
// one cannot grow exponentially.
constexpr int64_t kMaxExpressionSize = 1000;

bool IsUnbounded(int64_t bound) { return bound == INT64_MIN || bound == INT64_MAX; }

int64_t AddBounds(int64_t a, int64_t b, int64_t unbounded) {
  int64_t sum = 0;
  return IsUnbounded(a) || IsUnbounded(b) || __builtin_add_overflow(a, b, &sum) ? unbounded : sum;
}

int64_t MultiplyBounds(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  int64_t product = 0;
  if (!IsUnbounded(a) && !IsUnbounded(b) && !__builtin_mul_overflow(a, b, &product)) return product;
  return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
}

Interval operator+(Interval a, Interval b) {
  return {AddBounds(a.min, b.min, INT64_MIN), AddBounds(a.max, b.max, INT64_MAX)};
}

Interval operator*(Interval a, Interval b) {
  const auto [min, max] = std::minmax({MultiplyBounds(a.min, b.min), MultiplyBounds(a.min, b.max),
                                       MultiplyBounds(a.max, b.min), MultiplyBounds(a.max, b.max)});
  return {min, max};
}

// Graded lexicographic order, which multiplication preserves; exact division relies on that.
std::strong_ordering CompareFactors(const Term& a, const Term& b) {
  if (a.factors.size() != b.factors.size()) return b.factors.size() <=> a.factors.size();
  return std::lexicographical_compare_three_way(
      a.factors.begin(), a.factors.end(), b.factors.begin(), b.factors.end(),
      [](const auto& x, const auto& y) { return CompareAtoms(*x, *y); });
}

int64_t EvaluateAtom(const Atom& atom, std::span<const int64_t> symbols) {
  const auto operand = [&](int i) { return atom.operands[i].Evaluate(symbols); };
  switch (atom.kind) {
    case Atom::Kind::kSymbol:
      PIR_CHECK(static_cast<size_t>(atom.symbol.id) < symbols.size());
      return symbols[atom.symbol.id];
    case Atom::Kind::kFloorDiv:
      return CheckedFloorDiv(operand(0), operand(1));
    case Atom::Kind::kMin:
      return std::min(operand(0), operand(1));
    case Atom::Kind::kMax:
      return std::max(operand(0), operand(1));
    case Atom::Kind::kIfNegative:
      break;
  }
  return operand(operand(0) < 0 ? 1 : 2);
}

}  // namespace

int64_t CheckedAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  PIR_REQUIRE(!__builtin_add_overflow(a, b, &sum), "the size ", a, " + ", b, " is too large");
  return sum;
}

int64_t CheckedMultiply(int64_t a, int64_t b) {
  int64_t product = 0;
  PIR_REQUIRE(!__builtin_mul_overflow(a, b, &product), "the size ", a, " * ", b, " is too large");
  return product;
}

int64_t CheckedFloorDiv(int64_t a, int64_t b) {
  PIR_REQUIRE(b != 0, "a size is divided by zero");
  if (b == -1) return CheckedMultiply(a, -1);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

std::strong_ordering CompareAtoms(const Atom& a, const Atom& b) {
  if (&a == &b) return std::strong_ordering::equal;
  if (a.kind != b.kind) return a.kind <=> b.kind;
  if (a.kind == Atom::Kind::kSymbol) return a.symbol <=> b.symbol;
  return std::lexicographical_compare_three_way(a.operands.begin(), a.operands.end(),
                                                b.operands.begin(), b.operands.end(), Dim::Compare);
}

std::vector<Term> Polynomial::AllTerms(const Dim& dim) {
  std::vector<Term> all(terms(dim).begin(), terms(dim).end());
  if (dim.constant_ != 0) all.push_back({dim.constant_, {}});
  return all;
}

Dim Polynomial::Sum(std::vector<Term> terms) {
  std::ranges::sort(terms, [](const Term& a, const Term& b) { return CompareFactors(a, b) < 0; });
  Dim result;
  Dim::Terms sum{{}, {0, 0}, 0};
  for (Term& term : terms) {
    if (term.factors.empty()) {
      result.constant_ = CheckedAdd(result.constant_, term.coefficient);
    } else if (!sum.terms.empty() && CompareFactors(sum.terms.back(), term) == 0) {
      sum.terms.back().coefficient = CheckedAdd(sum.terms.back().coefficient, term.coefficient);
    } else {
      sum.terms.push_back(std::move(term));
    }
  }
  std::erase_if(sum.terms, [](const Term& term) { return term.coefficient == 0; });
  for (const Term& term : sum.terms) {
    Interval bounds{term.coefficient, term.coefficient};
    for (const auto& atom : term.factors) {
      bounds = bounds * atom->bounds;
      sum.size += 1;
      for (const Dim& operand : atom->operands)
        sum.size += operand.terms_ ? operand.terms_->size : 0;
    }
    sum.bounds = sum.bounds + bounds;
  }
  if (sum.size > kMaxExpressionSize) Throw<NotStatic>("a size expression is too large");
  if (!sum.terms.empty()) result.terms_ = std::make_shared<Dim::Terms>(std::move(sum));
  return result;
}

Dim Polynomial::Of(Atom atom) {
  if (atom.bounds.min == atom.bounds.max && !IsUnbounded(atom.bounds.min)) return atom.bounds.min;
  return Sum({{1, {std::make_shared<Atom>(std::move(atom))}}});
}

Interval Symbol::bounds() const {
  if (kind == Kind::kInteger) return {INT64_MIN, INT64_MAX};
  return {kind == Kind::kExtent ? 1 : 0, kMaxExtent};
}

Dim::Dim(Symbol symbol) : Dim(Polynomial::Of({Atom::Kind::kSymbol, symbol, {}, symbol.bounds()})) {}

std::optional<Symbol> Dim::symbol() const {
  if (is_constant() || constant_ != 0 || terms_->size != 1) return std::nullopt;
  const Term& term = terms_->terms[0];
  if (term.coefficient != 1) return std::nullopt;
  return term.factors[0]->symbol;
}

Interval Dim::bounds() const {
  const Interval constant{constant_, constant_};
  return is_constant() ? constant : terms_->bounds + constant;
}

int64_t Dim::ThrowNotStatic() const { Throw<NotStatic>(*this, " is known only at run time"); }

int64_t Dim::EvaluateTerms(std::span<const int64_t> symbols) const {
  int64_t sum = constant_;
  for (const Term& term : terms_->terms) {
    int64_t product = term.coefficient;
    for (const auto& atom : term.factors) {
      product = CheckedMultiply(product, EvaluateAtom(*atom, symbols));
    }
    sum = CheckedAdd(sum, product);
  }
  return sum;
}

void Dim::CollectSymbols(std::vector<Symbol>& symbols) const {
  for (const Term& term : Polynomial::terms(*this)) {
    for (const auto& atom : term.factors) {
      for (const Dim& operand : atom->operands) operand.CollectSymbols(symbols);
      if (atom->kind == Atom::Kind::kSymbol && std::ranges::count(symbols, atom->symbol) == 0) {
        symbols.push_back(atom->symbol);
      }
    }
  }
}

size_t Dim::Hash() const {
  size_t hash = constant_;
  const auto mix = [&](size_t value) { hash = hash * 1000003 + value; };
  for (const Term& term : Polynomial::terms(*this)) {
    mix(term.coefficient);
    for (const auto& atom : term.factors) {
      mix(atom->symbol.id + 1);
      for (const Dim& operand : atom->operands) mix(operand.Hash());
    }
  }
  return hash;
}

std::strong_ordering Dim::Compare(const Dim& a, const Dim& b) {
  if (a.constant_ != b.constant_ || a.terms_ == b.terms_) return a.constant_ <=> b.constant_;
  const auto x = Polynomial::terms(a);
  const auto y = Polynomial::terms(b);
  return std::lexicographical_compare_three_way(
      x.begin(), x.end(), y.begin(), y.end(), [](const Term& s, const Term& t) {
        return s.coefficient != t.coefficient ? s.coefficient <=> t.coefficient
                                              : CompareFactors(s, t);
      });
}

Dim operator+(const Dim& a, const Dim& b) {
  if (a.is_constant() && b.is_constant()) return CheckedAdd(a.value(), b.value());
  if (a == 0 || b == 0) return a == 0 ? b : a;
  std::vector<Term> terms = Polynomial::AllTerms(a);
  for (Term& term : Polynomial::AllTerms(b)) terms.push_back(std::move(term));
  return Polynomial::Sum(std::move(terms));
}

Dim operator*(const Dim& a, const Dim& b) {
  if (a.is_constant() && b.is_constant()) return CheckedMultiply(a.value(), b.value());
  if (a == 1 || b == 1) return a == 1 ? b : a;
  std::vector<Term> terms;
  const std::vector<Term> right = Polynomial::AllTerms(b);
  for (const Term& x : Polynomial::AllTerms(a)) {
    for (const Term& y : right) {
      Term& product = terms.emplace_back(Term{CheckedMultiply(x.coefficient, y.coefficient), {}});
      std::ranges::merge(x.factors, y.factors, std::back_inserter(product.factors),
                         [](const auto& p, const auto& q) { return CompareAtoms(*p, *q) < 0; });
    }
  }
  return Polynomial::Sum(std::move(terms));
}

Ints ToInts(std::span<const Dim> dims) {
  Ints ints(dims.size());
  std::ranges::transform(dims, ints.begin(), &Dim::value);
  return ints;
}

Ints Evaluate(std::span<const Dim> dims, std::span<const int64_t> symbols) {
  Ints ints(dims.size());
  std::ranges::transform(dims, ints.begin(), [&](const Dim& dim) { return dim.Evaluate(symbols); });
  return ints;
}

bool IsStatic(std::span<const Dim> dims) { return std::ranges::all_of(dims, &Dim::is_constant); }

Dim Product(std::span<const Dim> dims) {
  Dim product = 1;
  for (const Dim& dim : dims) product *= dim;
  return product;
}

Shape RowMajorStrides(std::span<const Dim> shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) {
    strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  }
  return strides;
}

}  // namespace pir
