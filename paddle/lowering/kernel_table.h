#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/dialect/op/record.h"
#include "paddle/dialect/pd_kernel/kernel_key.h"

namespace pir {

// The kernels that the lowering may choose from. On the CPU every op has one, plain or composite
// (its decomposition), for the dtypes of its record. The GPU has those that are registered.
class KernelTable {
 public:
  void RegisterGpuKernel(std::string_view op_name, DataTypeSet dtypes = DataTypeSet::kAny);
  void RegisterGpuKernel(std::string_view op_name, std::span<const DataType> dtypes);

  // A kernel takes any layout.
  bool Has(const OpRecord& op, const KernelKey& key) const;
  // All the op's kernels, as in `CPU: float32, float64; GPU: float32`.
  std::string Describe(const OpRecord& op) const;

 private:
  std::map<std::string, std::vector<DataType>, std::less<>> gpu_;
};

}  // namespace pir
