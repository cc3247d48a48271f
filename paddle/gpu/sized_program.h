#pragma once

#include <span>
#include <vector>

#include "paddle/gpu/launch_program.h"

namespace pir::gpu {

// A program at one set of sizes: every expression a number, and every temporary buffer placed.
class SizedProgram {
 public:
  // Throws InvalidArgument if an access would leave its buffer, or a buffer is past kMaxElements.
  SizedProgram(const LaunchProgram& program, std::span<const int64_t> symbols);

  // The launches that are not skipped, as positions in the program's list.
  struct Step {
    size_t launch;
    Function* function = nullptr;
    int64_t blocks = 0;
    Ints arguments;  // With gaps for the addresses.
    // A matrix product has more than one batch axis at times, and is then a call for each index.
    std::vector<std::array<int64_t, 3>> shifts;  // Of x, the weights and the result.
    Matmul matmul{};
    Convolution convolution{};
  };
  const std::vector<Step>& steps() const { return steps_; }

  int64_t size(int buffer) const { return sizes_[buffer]; }
  size_t workspace_bytes() const { return workspace_bytes_; }
  // Fills in the address of each buffer that is not an input, a result or a constant.
  void Locate(std::byte* workspace, std::span<std::byte*> addresses) const;

  void Enqueue(const Step& step, std::span<std::byte* const> addresses, int32_t* status,
               Queue& queue) const;

  int64_t operator()(const Dim& dim) const { return dim.Evaluate(symbols_); }

 private:
  void Check(const Access& access) const;
  // Each returns whether there is anything to do.
  bool Size(const KernelCall& call, Step& step) const;
  bool Size(const MatmulCall& call, Step& step) const;
  bool Size(const ConvolutionCall& call, Step& step) const;
  void PlaceTemporaries();
  ProductOperands Operands(const ProductViews& views, std::span<std::byte* const> addresses,
                           const std::array<int64_t, 3>& shifts) const;

  const LaunchProgram& program_;
  const Ints symbols_;
  Ints sizes_;
  std::vector<Step> steps_;
  std::vector<std::pair<int, size_t>> temporaries_;  // Buffers and their offsets.
  size_t workspace_bytes_ = 0;
};

}  // namespace pir::gpu
