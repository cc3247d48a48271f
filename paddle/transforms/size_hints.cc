#include "paddle/transforms/size_hints.h"

#include <algorithm>

namespace pir {

namespace {

constexpr int64_t kTypicalExtent = 640;
// No real size comes near it, and callers can do arithmetic on a guess without overflowing.
constexpr int64_t kLargestGuess = int64_t{1} << 48;

int64_t ValueAt(const Dim& dim, int64_t extent) {
  std::vector<Symbol> symbols;
  dim.CollectSymbols(symbols);
  Ints values;
  for (const Symbol& symbol : symbols) {
    values.resize(std::max<size_t>(values.size(), symbol.id + 1));
    values[symbol.id] = symbol.kind == Symbol::Kind::kExtent ? extent : 32;
  }
  try {
    return std::clamp(dim.Evaluate(values), -kLargestGuess, kLargestGuess);
  } catch (const InvalidArgument&) {
    return Symbol::kMaxExtent;  // It overflows, or divides by zero, at just these values.
  }
}

}  // namespace

int64_t TypicalValue(const Dim& dim) { return ValueAt(dim, kTypicalExtent); }

int64_t TypicalBatch(const Dim& dim) {
  // An extent that is divided, or multiplied by another, is a length rather than a batch.
  const int64_t one = ValueAt(dim, 1);
  const int64_t typical = TypicalValue(dim);
  return dim.bounds().min > 0 && typical == kTypicalExtent * one ? one : typical;
}

double TypicalSize(std::span<const Dim> shape) {
  double size = 1;
  for (const Dim& dim : shape) {
    const bool is_first = &dim == shape.data() && shape.size() > 1;
    size *=
        static_cast<double>(std::max<int64_t>(is_first ? TypicalBatch(dim) : TypicalValue(dim), 1));
  }
  return size;
}

}  // namespace pir
