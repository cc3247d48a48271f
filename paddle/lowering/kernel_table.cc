#include "paddle/lowering/kernel_table.h"

#include <algorithm>

namespace pir {
namespace {

std::vector<DataType> Members(DataTypeSet set) {
  std::vector<DataType> dtypes;
  for (int i = 1; i <= static_cast<int>(DataType::kComplex128); ++i) {
    if (Contains(set, static_cast<DataType>(i))) dtypes.push_back(static_cast<DataType>(i));
  }
  return dtypes;
}

}  // namespace

void KernelTable::RegisterGpuKernel(std::string_view op_name, DataTypeSet dtypes) {
  RegisterGpuKernel(op_name, Members(dtypes));
}

void KernelTable::RegisterGpuKernel(std::string_view op_name, std::span<const DataType> dtypes) {
  gpu_[std::string(op_name)].assign(dtypes.begin(), dtypes.end());
}

bool KernelTable::Has(const OpRecord& op, const KernelKey& key) const {
  const bool takes_any = key.dtype == DataType::kUndefined;
  if (!takes_any && !Contains(op.dtypes, key.dtype)) return false;
  if (key.backend == Place::kCPU) return true;
  const auto found = gpu_.find(op.name);
  return found != gpu_.end() && (takes_any || std::ranges::count(found->second, key.dtype) > 0);
}

std::string KernelTable::Describe(const OpRecord& op) const {
  std::vector<std::string> places;
  for (const Place place : {Place::kCPU, Place::kGPU}) {
    std::vector<DataType> dtypes = Members(op.dtypes);
    std::erase_if(dtypes,
                  [&](DataType dtype) { return !Has(op, {.backend = place, .dtype = dtype}); });
    if (!dtypes.empty()) places.push_back(StrCat(place, ": ", StrJoin(dtypes, ", ")));
  }
  return StrJoin(places, "; ");
}

}  // namespace pir
