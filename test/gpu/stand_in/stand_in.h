// A GPU made of the CPU: the calls of CUDA's driver, cuBLASLt and cuDNN that paddle-ir makes, with
// the prototypes of NVIDIA's headers, and an interpreter of PTX.
//
// It is as unforgiving as the manuals allow. The host cannot read device memory, new memory is full
// of NaNs, and queued work is done only when somebody waits for it. A call that breaks a documented
// rule ends the process with a message, since the product may swallow an error code.
//
// These variables are read at each use:
//   STAND_IN_DRIVER      the CUDA version that the driver reports, such as 12040
//   STAND_IN_CAPABILITY  such as 75
//   STAND_IN_MEMORY_MB   the GPU's memory
//   STAND_IN_FAIL        the name of a call that is to fail
#pragma once

#include <cuda.h>

#include <cstddef>
#include <functional>
#include <mutex>
#include <string_view>
#include <vector>

#include "paddle/common/data_type.h"
#include "paddle/common/strings.h"

// For tests: how often a function has been called, and the device memory that is allocated.
extern "C" int64_t StandInCalls(const char* name);
extern "C" int64_t StandInBytes();

namespace pir::stand_in {

[[noreturn]] void Violation(const std::string& message);

#define STAND_IN_RULE(condition, ...)                                                         \
  do {                                                                                        \
    if (!(condition)) [[unlikely]]                                                            \
      ::pir::stand_in::Violation(::pir::StrCat(#condition, ": " __VA_OPT__(, ) __VA_ARGS__)); \
  } while (false)

// Holds the one lock for the length of a call, and counts it.
class Call {
 public:
  enum Needs {
    kNothing,
    kContext,
    kNoCapture,  // A context, and that the thread is not recording a graph.
  };
  Call(std::string_view name, Needs needs);
  bool must_fail() const { return must_fail_; }

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  bool must_fail_;
};

#define STAND_IN_CALL(needs, failure)                                       \
  const ::pir::stand_in::Call call(__func__, ::pir::stand_in::Call::needs); \
  if (call.must_fail()) return failure

// Memory that the GPU can address: its own, or the host's pinned memory.
struct Allocation {
  // Of the two kinds of access, the last launch that made one to each 256 bytes.
  struct Granule {
    uint32_t stored = 0;
    uint32_t cached = 0;
  };

  uint64_t address;
  size_t size;
  std::byte* bytes;
  std::vector<Granule> granules;

  bool Holds(uint64_t start, size_t length) const {
    return start - address <= size && length <= size - (start - address);
  }
};

// The allocation that holds the whole range, which must exist.
Allocation& AllocationAt(uint64_t address, size_t length);
std::byte* Resolve(const void* address, size_t length);

// Adds to a stream's work, or to the graph that it is recording.
void Enqueue(CUstream stream, std::function<void()> work);

// An element of float32, float16 or bfloat16.
float LoadFloat(DataType dtype, const std::byte* array, int64_t index);
void StoreFloat(DataType dtype, std::byte* array, int64_t index, float value);

}  // namespace pir::stand_in
