// A compiled group as a GPU runs it: a list of kernels and library calls, over numbered buffers.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "paddle/gpu/device.h"
#include "paddle/runtime/tiles/stage_program.h"

namespace pir::gpu {

// Generated kernels index with 32 bits, and count a little past the end.
inline constexpr int64_t kMaxElements = INT32_MAX - (1 << 20);
inline constexpr char kKernelName[] = "stage";

// A number, or the address of a buffer.
struct KernelArgument {
  static constexpr int kNumber = -1;
  static constexpr int kStatus = -2;  // Stream::status.

  int buffer = kNumber;
  Dim number;

  bool operator==(const KernelArgument&) const = default;
};

struct KernelCall {
  std::shared_ptr<const Module> module;
  Dim blocks;
  int threads = 0;
  std::vector<KernelArgument> arguments;
};

// ProductOperands, as views. One without a buffer is absent.
struct ProductViews {
  View x;
  View weights;
  View out;
  View bias;
  View residual;
  float scale = 1;
  bool relu = false;
};

// The views are over the domain, which is [batch..., rows, columns].
struct MatmulCall : ProductViews {
  Shape domain;
  Dim depth;
  Dim x_step;  // Along the depth.
  Dim weights_step;
};

// The views are dense, and only their offsets count.
struct ConvolutionCall : ProductViews {
  Shape image;
  Ints filter;
  Shape domain;
  Ints strides;
  Ints dilations;
  Ints pads;  // Vertical and horizontal.
};

struct Launch {
  std::variant<KernelCall, MatmulCall, ConvolutionCall> call;
  Dim condition;             // It is skipped where this is negative.
  std::vector<int> buffers;  // All that it reads or writes.

  // For profiles.
  std::string name;
  std::string sources;
  Shape multiplies;  // Their product; none if it is empty.
};

// The elements that a launch addresses. Nothing on the GPU checks that they lie in the buffer.
struct Access {
  View view;
  Shape extents;
};

struct LaunchProgram {
  std::vector<Launch> launches;  // Each reads only what earlier ones write.
  std::vector<Access> accesses;
  std::vector<StageBuffer> buffers;  // Their constants are on the GPU.
  std::vector<StageResult> results;
};

}  // namespace pir::gpu
