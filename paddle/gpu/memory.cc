#include "paddle/gpu/memory.h"

#include <algorithm>

namespace pir::gpu {
namespace {

// The driver maps memory in pages of 2 MB.
constexpr size_t kLeastSlab = 4 << 20;

struct Placement {
  void operator()(void* /*data*/) { owner.reset(); }

  Device* device;
  Memory memory;
  std::shared_ptr<void> owner;
};

const Placement* PlacementOf(const Tensor& tensor, Memory memory) {
  const auto* placement = std::get_deleter<Placement>(tensor.buffer());
  return placement != nullptr && placement->memory == memory ? placement : nullptr;
}

}  // namespace

std::shared_ptr<void> Placed(void* data, Device& device, Memory memory,
                             std::shared_ptr<void> owner) {
  return {data, Placement{&device, memory, std::move(owner)}};
}

Device* DeviceOf(const Tensor& tensor) {
  const Placement* placement = PlacementOf(tensor, Memory::kDevice);
  return placement != nullptr ? placement->device : nullptr;
}

bool IsPinned(const Tensor& tensor) { return PlacementOf(tensor, Memory::kPinned) != nullptr; }

Tensor OnHost(const Tensor& tensor) {
  Device* device = DeviceOf(tensor);
  if (device == nullptr) return tensor;
  Tensor copy = Tensor::Empty(tensor.dtype(), tensor.shape());
  device->Copy(copy.data(), tensor.data(), tensor.bytes());
  return copy;
}

Tensor Clone(const Tensor& tensor) {
  Device* device = DeviceOf(tensor);
  return device != nullptr ? Upload(*device, {&tensor, 1})[0] : tensor.Clone();
}

Tensors Upload(Device& device, std::span<const Tensor> tensors) {
  size_t total = 0;
  for (const Tensor& tensor : tensors) total += tensor ? FreeList::Rounded(tensor.bytes()) : 0;
  const std::shared_ptr<void> all = total > 0 ? device.Allocate(total, Memory::kDevice) : nullptr;
  auto* next = static_cast<std::byte*>(all.get());
  Tensors copies(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Tensor& tensor = tensors[i];
    if (!tensor) continue;
    device.Copy(next, tensor.data(), tensor.bytes());
    copies[i] = {tensor.dtype(), tensor.shape(), Placed(next, device, Memory::kDevice, all)};
    next += FreeList::Rounded(tensor.bytes());
  }
  return copies;
}

std::optional<size_t> FreeList::Take(size_t bytes) {
  bytes = Rounded(bytes);
  const auto hole = std::ranges::find_if(holes_, [&](const auto& h) { return h.second >= bytes; });
  if (hole == holes_.end()) return std::nullopt;
  const auto [offset, size] = *hole;
  holes_.erase(hole);
  if (size > bytes) holes_.emplace(offset + bytes, size - bytes);
  return offset;
}

void FreeList::Release(size_t offset, size_t bytes) {
  const auto hole = holes_.emplace(offset, Rounded(bytes)).first;
  const auto join_next = [&](auto first) {
    const auto next = std::next(first);
    if (next == holes_.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    holes_.erase(next);
  };
  join_next(hole);
  if (hole != holes_.begin()) join_next(std::prev(hole));
}

struct Arena::Slab {
  Slab(std::shared_ptr<void> pages, size_t bytes) : memory(std::move(pages)), free(bytes) {}

  const std::shared_ptr<void> memory;
  std::mutex mutex;
  FreeList free;
};

std::shared_ptr<void> Arena::TakeFrom(const std::shared_ptr<Slab>& slab, size_t bytes) const {
  std::unique_lock lock(slab->mutex);
  const std::optional<size_t> offset = slab->free.Take(bytes);
  lock.unlock();
  if (!offset) return nullptr;
  const auto release = [slab, offset, bytes](void* /*data*/) {
    const std::lock_guard releasing(slab->mutex);
    slab->free.Release(*offset, bytes);
  };
  std::byte* data = static_cast<std::byte*>(slab->memory.get()) + *offset;
  return Placed(data, device_, memory_, std::shared_ptr<void>(data, release));
}

// Unused slabs, which have all just proved too small, make way for the new one. So memory follows
// the largest run, however the shapes change.
std::shared_ptr<void> Arena::Allocate(size_t bytes) {
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Slab>& slab : slabs_) {
    if (std::shared_ptr<void> block = TakeFrom(slab, bytes)) return block;
  }
  const size_t size = FreeList::Rounded(std::max({bytes + bytes / 8, DropUnused(0), kLeastSlab}));
  slabs_.push_back(std::make_shared<Slab>(device_.Allocate(size, memory_), size));
  return TakeFrom(slabs_.back(), bytes);
}

Tensor Arena::Empty(DataType dtype, Ints shape) {
  const size_t bytes = Tensor(dtype, shape, nullptr).bytes();
  return {dtype, std::move(shape), Allocate(bytes)};
}

size_t Arena::Shrink(size_t keep) {
  const std::lock_guard lock(mutex_);
  return DropUnused(keep);
}

size_t Arena::DropUnused(size_t keep) {
  size_t bytes = 0;
  std::vector<std::shared_ptr<Slab>> used;
  for (const std::shared_ptr<Slab>& slab : slabs_) {
    const std::lock_guard lock(slab->mutex);
    if (slab->free.is_unused()) {
      bytes += slab->free.capacity();
    } else {
      used.push_back(slab);
    }
  }
  if (bytes <= keep) return 0;
  if (queue_ != nullptr) queue_->Wait();
  slabs_ = std::move(used);
  ++epoch_;
  return bytes;
}

}  // namespace pir::gpu
