// What a GPU's thread needs beyond the language of codegen/code.h: parameters, its place in the
// grid, aligned memory, and ways to meet other threads.
#pragma once

#include <vector>

#include "paddle/cinn/codegen/code.h"
#include "paddle/cinn/gpu/kernel_plan.h"

namespace pir::cinn {

inline DataType InRegisters(DataType dtype) { return IsHalf(dtype) ? DataType::kFloat32 : dtype; }

// Makes the thread's current function a kernel with the parameters of a plan.
class ThreadCode {
 public:
  // An array in global or shared memory. Elements of 16-bit floats are float32 in registers.
  struct Memory {
    llvm::Value* base = nullptr;
    DataType dtype = DataType::kUndefined;
    bool is_read_only = false;  // For the whole kernel.
  };

  ThreadCode(const KernelPlan& plan, const Function& function);

  // As int32, like all indices and offsets.
  Val thread() const { return thread_; }
  Val block() const { return block_; }

  // A constant, or a symbol that Parameterize has put in its place.
  Val Number(const Dim& dim, DataType dtype = DataType::kInt32) const;
  // The parameter at this position.
  Memory Global(int position, DataType dtype, bool is_read_only) const;
  Memory Status() const { return Global(first_number_ - 1, DataType::kInt32, false); }
  Memory Shared(DataType dtype, int64_t elements) const;

  // Several elements are one access, and `offset` must then be a multiple of their number.
  Vals Load(const Memory& memory, const Val& offset, int count = 1) const;
  void Store(const Memory& memory, const Val& offset, const Vals& values) const;

  // The value that a 16-bit float would keep of a float32. Any other type keeps it all.
  Val Rounded(const Val& x, DataType dtype) const;

  // Every thread of the block must reach these. The second gives `x` as the thread has it whose
  // number differs from this one's in `bit`, which is below kWarp.
  void Barrier() const;
  Val Exchange(const Val& x, int bit) const;

  void Return() const;

 private:
  const Function& function_;
  std::vector<llvm::Value*> parameters_;
  int first_number_;
  Val thread_;
  Val block_;
};

}  // namespace pir::cinn
