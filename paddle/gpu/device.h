// A GPU, as the rest of the project sees it. cuda/ implements this on NVIDIA's libraries, which are
// loaded only when one of the functions at the end is called.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "paddle/common/data_type.h"
#include "paddle/common/errors.h"
#include "paddle/common/function_ref.h"

namespace pir::gpu {

// A GPU, its driver or one of its libraries is missing, unsuitable or out of memory.
class DeviceError : public Error {
  using Error::Error;
};

// Kernels and libraries may rely on this much alignment of every tensor.
inline constexpr size_t kVectorBytes = 16;

enum class Memory {
  kDevice,
  kPinned,  // The host's, which the GPU can address too.
};

// Where the elements of a batch of matrices lie. One of the first two strides is 1.
struct MatrixStrides {
  int64_t row;
  int64_t column;
  int64_t batch;

  auto operator<=>(const MatrixStrides&) const = default;
};

// [rows, depth] times [depth, columns]. The result's columns are adjacent.
struct Matmul {
  DataType dtype;
  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  MatrixStrides x;
  MatrixStrides weights;
  MatrixStrides out;

  auto operator<=>(const Matmul&) const = default;
};

// All are dense. Images are NHWC, and the filter is [outputs, height, width, inputs / groups].
struct Convolution {
  using Pair = std::array<int64_t, 2>;

  DataType dtype;
  std::array<int64_t, 4> x;
  std::array<int64_t, 4> filter;
  std::array<int64_t, 4> out;
  Pair strides;
  Pair dilations;
  Pair pads;  // The same on both sides.

  auto operator<=>(const Convolution&) const = default;
};

// out = relu(scale * product(x, weights) + bias + residual), with sums in float32. The residual is
// laid out as `out` is. A convolution that has a residual or a relu also has a bias.
struct ProductOperands {
  const void* x;
  const void* weights;
  void* out;
  const void* bias = nullptr;
  const void* residual = nullptr;
  float scale = 1;
  bool relu = false;
};

// A kernel of a module. Each of its parameters has 64 bits.
struct Function;

class Module {
 public:
  virtual ~Module() = default;
  // The first call has the driver compile the module. Any thread may call it.
  virtual Function* Find(const char* name) const = 0;
};

// Recorded work, which runs again on the same addresses at the cost of one launch.
class Graph {
 public:
  virtual ~Graph() = default;
  virtual void Launch() const = 0;
};

// Work that the GPU does in order, after the calls have returned. One thread at a time may use it.
class Queue {
 public:
  virtual ~Queue() = default;

  // Between any two of device and pinned memory.
  virtual void Copy(void* to, const void* from, size_t bytes) = 0;
  virtual void Launch(Function* kernel, int64_t blocks, int threads,
                      std::span<const int64_t> arguments) = 0;
  virtual void Multiply(const Matmul& matmul, const ProductOperands& operands) = 0;
  virtual void Convolve(const Convolution& convolution, const ProductOperands& operands) = 0;

  // Later work waits for what is now in CUDA's default stream, where other libraries put theirs.
  virtual void FollowDefaultStream() = 0;
  // Returns when all the work is done.
  virtual void Wait() = 0;
  // Does the work that `enqueue` adds, and returns the seconds that the GPU took.
  virtual double Time(FunctionRef<void()> enqueue) = 0;
  // Records that work instead of doing it. The same calls must have been made before.
  virtual std::unique_ptr<Graph> Record(FunctionRef<void()> enqueue) = 0;
};

struct Properties {
  int id;
  std::string name;
  int capability;  // Such as 86 for 8.6.
};

// Any thread may use it, and it lasts as long as the process.
class Device {
 public:
  virtual ~Device() = default;

  virtual const Properties& properties() const = 0;
  // Slow, and aligned to 256 bytes. No queued work may use the memory when it is released.
  virtual std::shared_ptr<void> Allocate(size_t bytes, Memory memory) = 0;
  // Between any kinds of memory, after what is in the default stream. It returns when it is done.
  virtual void Copy(void* to, const void* from, size_t bytes) = 0;
  virtual std::shared_ptr<const Module> AddModule(std::string ptx) = 0;
  // The kernels of ordering_kernels.h.
  virtual const Module& ordering() const = 0;
  virtual std::unique_ptr<Queue> NewQueue() = 0;
};

// 0 if there is no driver or no GPU, or if this build has no CUDA. Throws if the driver is broken.
int DeviceCount();
// These two throw unless the GPU, the driver and the libraries are all fit for use. The first takes
// none of the GPU's memory.
Properties Describe(int id);
Device& OpenDevice(int id);

// The releases that this build is for, such as "13.0" and "9.19.0". Empty if it has no CUDA.
std::string CudaVersion();
std::string CudnnVersion();

}  // namespace pir::gpu
