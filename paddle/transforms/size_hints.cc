#include "paddle/transforms/size_hints.h"

#include <algorithm>

namespace pir {

int64_t TypicalValue(const Dim& dim) {
  std::vector<Symbol> symbols;
  dim.CollectSymbols(symbols);
  Ints values;
  for (const Symbol& symbol : symbols) {
    values.resize(std::max<size_t>(values.size(), symbol.id + 1));
    values[symbol.id] = symbol.kind == Symbol::Kind::kExtent ? 640 : 32;
  }
  try {
    return dim.Evaluate(values);
  } catch (const InvalidArgument&) {
    return Symbol::kMaxExtent;  // It overflows, or divides by zero, at just these values.
  }
}

double TypicalSize(std::span<const Dim> shape) {
  double size = 1;
  for (const Dim& dim : shape) {
    const bool is_batch =
        &dim == shape.data() && shape.size() > 1 && dim.symbol() && dim.bounds().min > 0;
    if (!is_batch) size *= static_cast<double>(std::max<int64_t>(TypicalValue(dim), 1));
  }
  return size;
}

}  // namespace pir
