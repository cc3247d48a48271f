// The text form of a Dim: `2*S0*div(S1+1,2)-3`.
#include <algorithm>
#include <array>
#include <charconv>
#include <ostream>

#include "paddle/shape/dim.h"
#include "paddle/shape/polynomial.h"

namespace pir {
namespace {

// In the order of Atom::Kind.
constexpr std::array<std::string_view, 5> kFunctions = {"", "div", "min", "max", "ifneg"};
constexpr int kMaxNesting = 200;

class Reader {
 public:
  explicit Reader(std::string_view text) : whole_(text), rest_(text) {}

  Dim ReadAll() {
    Dim dim = ReadSum(0);
    Require(rest_.empty());
    return dim;
  }

 private:
  void Require(bool condition) const { PIR_REQUIRE(condition, "bad dim expression: ", whole_); }

  bool Take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  template <typename T>
  bool TakeNumber(T& value) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) return false;
    rest_.remove_prefix(end - rest_.data());
    return true;
  }

  Dim ReadSum(int depth) {
    Require(depth < kMaxNesting);
    Dim sum;
    do {
      Dim product = ReadFactor(depth);
      while (Take("*")) product *= ReadFactor(depth);
      sum += product;
    } while (Take("+") || rest_.starts_with('-'));
    return sum;
  }

  Dim ReadFactor(int depth) {
    if (int64_t number = 0; TakeNumber(number)) return number;
    const int sign = Take("-") ? -1 : 1;
    return sign * ReadAtom(depth);
  }

  Dim ReadAtom(int depth) {
    for (auto kind : {Symbol::Kind::kExtent, Symbol::Kind::kCount, Symbol::Kind::kInteger}) {
      if (!Take(std::string(1, static_cast<char>(kind)))) continue;
      int id = 0;
      Require(TakeNumber(id) && id >= 0);
      return Dim(Symbol{id, kind});
    }
    const auto* name = std::find_if(kFunctions.begin() + 1, kFunctions.end(),
                                    [&](std::string_view function) { return Take(function); });
    Require(name != kFunctions.end() && Take("("));
    const auto kind = static_cast<Atom::Kind>(name - kFunctions.begin());
    Shape x = {ReadSum(depth + 1)};
    while (Take(",")) x.push_back(ReadSum(depth + 1));
    Require(Take(")") && x.size() == (kind == Atom::Kind::kIfNegative ? 3 : 2));
    if (kind == Atom::Kind::kIfNegative) return IfNegative(x[0], x[1], x[2]);
    if (kind == Atom::Kind::kFloorDiv) return FloorDiv(x[0], x[1]);
    return kind == Atom::Kind::kMin ? Min(x[0], x[1]) : Max(x[0], x[1]);
  }

  std::string_view whole_;
  std::string_view rest_;
};

std::string ToString(const Atom& atom) {
  if (atom.kind == Atom::Kind::kSymbol) {
    return StrCat(static_cast<char>(atom.symbol.kind), atom.symbol.id);
  }
  return StrCat(kFunctions[static_cast<int>(atom.kind)], "(", StrJoin(atom.operands, ","), ")");
}

}  // namespace

Dim Dim::Parse(std::string_view text) { return Reader(text).ReadAll(); }

std::ostream& operator<<(std::ostream& os, const Dim& dim) {
  if (dim.is_constant()) return os << dim.value();
  bool first = true;
  for (const Term& term : Polynomial::AllTerms(dim)) {
    if (!first && term.coefficient > 0) os << '+';
    first = false;
    std::vector<std::string> factors;
    if (term.coefficient == -1 && !term.factors.empty()) {
      os << '-';
    } else if (term.coefficient != 1 || term.factors.empty()) {
      factors.push_back(std::to_string(term.coefficient));
    }
    for (const auto& atom : term.factors) factors.push_back(ToString(*atom));
    os << StrJoin(factors, "*");
  }
  return os;
}

}  // namespace pir
