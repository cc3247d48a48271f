#include "paddle/cinn/stages/kernel_arguments.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pir::cinn {
namespace {

Dim SymbolAt(int64_t place) { return Dim(Symbol{static_cast<int>(place), Symbol::Kind::kInteger}); }

}  // namespace

Dim KernelArguments::Add(const Dim& value) {
  values_.push_back(value);
  return SymbolAt(std::ssize(values_) - 1);
}

void KernelArguments::Replace(Dim& dim) {
  if (dim.is_constant()) return;
  const auto known = std::ranges::find(values_, dim);
  dim = known == values_.end() ? Add(dim) : SymbolAt(known - values_.begin());
}

void KernelArguments::Replace(Shape& dims) {
  for (Dim& dim : dims) Replace(dim);
}

void KernelArguments::Replace(Node& node) {
  Replace(node.number);
  Replace(node.step);
  const double value = node.literal.ToDouble();
  if (node.kind != Node::Kind::kLiteral || node.dtype != DataType::kFloat32) return;
  // The bounds of a quantisation stay. A 1 does not: LLVM would turn x * min(y, 1) into a blend.
  if (std::abs(value) <= 128 && value == std::trunc(value) && value != 1) return;
  node.number = Add(std::bit_cast<uint32_t>(static_cast<float>(value)));
  node.literal = 0;
}

}  // namespace pir::cinn
