// Tensors in a GPU's memory, and where they come from.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "paddle/gpu/device.h"
#include "paddle/runtime/tensor.h"

namespace pir::gpu {

// A buffer's deleter says where it is, so a Tensor needs no field for that, and its views know too.
// `owner` is released with the buffer.
std::shared_ptr<void> Placed(void* data, Device& device, Memory memory,
                             std::shared_ptr<void> owner);
// Null for a tensor that the host can read.
Device* DeviceOf(const Tensor& tensor);
bool IsPinned(const Tensor& tensor);

// The tensor itself if the host can read it; else a copy. All work on it must be done.
Tensor OnHost(const Tensor& tensor);
// A copy in the same place.
Tensor Clone(const Tensor& tensor);
// Copies of the tensors, in one allocation of their own. An absent one stays absent.
Tensors Upload(Device& device, std::span<const Tensor> tensors);

// The free parts of a range of offsets. A block takes the lowest place that fits, so the same
// requests get the same places.
class FreeList {
 public:
  explicit FreeList(size_t capacity) : capacity_(capacity), holes_{{0, capacity}} {}

  // What a request for so many bytes takes. It is never 0.
  static size_t Rounded(size_t bytes) { return (std::max<size_t>(bytes, 1) + 255) / 256 * 256; }

  std::optional<size_t> Take(size_t bytes);
  void Release(size_t offset, size_t bytes);

  size_t capacity() const { return capacity_; }
  bool is_unused() const { return holes_.size() == 1 && holes_.begin()->second == capacity_; }

 private:
  size_t capacity_;
  std::map<size_t, size_t> holes_;  // Sizes by offset. No two are adjacent.
};

// Memory that is reused from run to run. A released block is free at once, which is safe for the
// one queue that the arena serves, since that works in order. Blocks may outlive the arena.
class Arena {
 public:
  // `queue` is waited for before memory goes back to the driver. It is null if blocks are only
  // released when no work uses them.
  Arena(Device& device, Memory memory, Queue* queue)
      : device_(device), memory_(memory), queue_(queue) {}

  std::shared_ptr<void> Allocate(size_t bytes);
  Tensor Empty(DataType dtype, Ints shape);
  // Gives free memory back to the driver if there is more than `keep`. Returns how much went back.
  size_t Shrink(size_t keep);

  // It changes whenever an address may come to mean other memory.
  int64_t epoch() const { return epoch_; }

 private:
  struct Slab;

  std::shared_ptr<void> TakeFrom(const std::shared_ptr<Slab>& slab, size_t bytes) const;
  size_t DropUnused(size_t keep);

  Device& device_;
  const Memory memory_;
  Queue* const queue_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Slab>> slabs_;
  int64_t epoch_ = 0;
};

}  // namespace pir::gpu
