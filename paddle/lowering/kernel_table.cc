#include "paddle/lowering/kernel_table.h"

#include <vector>

namespace pir {

void KernelTable::RegisterGpuKernel(std::string_view op_name, DataTypeSet dtypes) {
  gpu_.insert_or_assign(std::string(op_name), dtypes);
}

bool KernelTable::Has(const OpRecord& op, const KernelKey& key) const {
  const auto holds = [&](DataTypeSet dtypes) {
    return key.dtype == DataType::kUndefined || Contains(dtypes, key.dtype);
  };
  if (!holds(op.dtypes)) return false;
  if (key.backend == Place::kCPU) return true;
  const auto found = gpu_.find(op.name);
  return found != gpu_.end() && holds(found->second);
}

std::string KernelTable::Describe(const OpRecord& op) const {
  std::vector<std::string> places;
  for (const Place place : {Place::kCPU, Place::kGPU}) {
    std::vector<DataType> dtypes;
    for (int i = 1; i <= static_cast<int>(DataType::kComplex128); ++i) {
      const KernelKey key{.backend = place, .dtype = static_cast<DataType>(i)};
      if (Has(op, key)) dtypes.push_back(key.dtype);
    }
    if (!dtypes.empty()) places.push_back(StrCat(place, ": ", StrJoin(dtypes, ", ")));
  }
  return StrJoin(places, "; ");
}

}  // namespace pir
