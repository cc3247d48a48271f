#include "paddle/transforms/dependencies.h"

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/types.h"
#include "paddle/ir/builtin_attribute.h"

namespace pir {
namespace {

void Collect(Attribute attribute, std::vector<Symbol>& symbols) {
  if (auto dim = attribute.dyn_cast<DimAttribute>()) dim.data().CollectSymbols(symbols);
  if (auto array = attribute.dyn_cast<ArrayAttribute>()) {
    for (const Attribute element : array.data()) Collect(element, symbols);
  }
}

void Collect(const Operation& op, std::vector<Symbol>& symbols) {
  for (const auto& [name, attribute] : op.attributes()) Collect(attribute, symbols);
  for (const Type type : op.result_types()) {
    if (auto exact = type.dyn_cast<SymbolicTensorType>()) {
      for (const Dim& dim : exact.shape()) dim.CollectSymbols(symbols);
    }
  }
  for (const Block* block : op.blocks()) {
    for (const Operation& nested : *block) Collect(nested, symbols);
  }
}

}  // namespace

std::vector<Symbol> MentionedSymbols(const Operation& op) {
  std::vector<Symbol> symbols;
  Collect(op, symbols);
  return symbols;
}

}  // namespace pir
