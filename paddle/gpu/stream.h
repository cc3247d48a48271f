#pragma once

#include <memory>
#include <vector>

#include "paddle/gpu/memory.h"

namespace pir::gpu {

// One predictor's share of a GPU: a queue, and the memory that its work uses. One thread at a time
// may use it.
class Stream {
 public:
  explicit Stream(Device& device);

  // Calls `enqueue` with this as the thread's current stream, and then Wait. The work is done
  // however it ends.
  void Run(FunctionRef<void()> enqueue);
  // Throws outside Run.
  static Stream& Current();

  Device& device() const { return device_; }
  Queue& queue() const { return *queue_; }
  Arena& arena() { return arena_; }
  // For inputs, which then need no staging. Any thread may allocate from it.
  Arena& pinned() { return pinned_; }
  // Where a kernel stores 1 if it meets an index out of range or a zero divisor.
  int32_t* status() const { return static_cast<int32_t*>(status_.get()); }

  // Each gives the tensor itself if it is absent or in place already. Only the second waits.
  Tensor ToDevice(const Tensor& tensor);
  Tensor ToHost(const Tensor& tensor);
  // Returns when the work is done. Throws InvalidArgument if a kernel has set the status.
  void Wait();

  // Gives free memory back, if there is much. Returns how much went back.
  size_t Shrink();

 private:
  Device& device_;
  const std::unique_ptr<Queue> queue_;
  Arena arena_{device_, Memory::kDevice, queue_.get()};
  Arena pinned_{device_, Memory::kPinned, nullptr};
  const std::shared_ptr<void> status_;
  Tensors in_flight_;  // What queued copies read.
  size_t bytes_in_flight_ = 0;
};

// To be called when a tensor passes to or from another library. From then on, each run first waits
// for CUDA's default stream, where that library may still be reading or writing it.
void NoteSharedTensor();

}  // namespace pir::gpu
