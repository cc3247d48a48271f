#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "paddle/runtime/tensor.h"

namespace pir {

// What one part of a compiled kernel has cost so far.
struct ProfileEntry {
  std::string name;     // Such as "conv 3x3 96->24".
  std::string sources;  // The source ops that it computes.
  int64_t calls = 0;
  double seconds = 0;
  double flops = 0;
  double bytes = 0;
  Ints shape;                 // Of what it last computed, if that is known.
  const void* key = nullptr;  // What its spans in a Timeline go by.
};

// The machine code and weights of a fused group: all that the executor knows of the compiler.
// It is immutable, so clones and threads share it.
class CompiledKernel {
 public:
  // What one executor keeps between runs, such as the schedule for the latest shape.
  class Instance {
   public:
    virtual ~Instance() = default;
    // `symbols` holds the value of each dim symbol. Results and scratch come from `Allocate`.
    virtual Tensors Run(std::span<const Tensor> inputs, std::span<const int64_t> symbols) = 0;
    // Empty unless the instance was made with `profile`.
    virtual std::vector<ProfileEntry> Profile() const = 0;
  };

  virtual ~CompiledKernel() = default;
  // One line, for printed IR.
  virtual std::string Summary() const = 0;
  // The kernel must outlive the instance.
  virtual std::unique_ptr<Instance> Instantiate(bool profile) const = 0;
};

}  // namespace pir
