#include "paddle/gpu/stream.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace pir::gpu {
namespace {

// A loop that uploads and never downloads would otherwise pin memory without bound.
constexpr size_t kMaxBytesInFlight = 256 << 20;
// Some clients shrink after every run, and fresh memory would cost them their graphs.
constexpr size_t kKeptBytes = 256 << 20;

thread_local Stream* current = nullptr;
std::atomic<bool> shares_tensors = false;

}  // namespace

void NoteSharedTensor() { shares_tensors = true; }

Stream::Stream(Device& device)
    : device_(device), queue_(device.NewQueue()), status_(pinned_.Allocate(sizeof(int32_t))) {
  *status() = 0;
}

Stream& Stream::Current() {
  if (current == nullptr) Throw<DeviceError>("a program for the GPU must run within a gpu::Stream");
  return *current;
}

void Stream::Run(FunctionRef<void()> enqueue) {
  struct Restore {
    ~Restore() { current = previous; }
    Stream* previous;
  };
  const Restore restore{std::exchange(current, this)};
  if (shares_tensors) queue_->FollowDefaultStream();
  try {
    enqueue();
  } catch (const Error&) {
    Wait();  // If this throws, its error came first.
    throw;
  } catch (...) {
    queue_->Wait();  // An interrupt, or a hook's own exception, must come out as it is.
    *status() = 0;
    throw;
  }
  Wait();
}

Tensor Stream::ToDevice(const Tensor& tensor) {
  if (!tensor) return tensor;
  const Device* place = DeviceOf(tensor);
  if (place == &device_ && reinterpret_cast<uintptr_t>(tensor.data()) % kVectorBytes == 0)
    return tensor;
  if (bytes_in_flight_ > kMaxBytesInFlight) Wait();
  Tensor source = tensor;
  if (place == nullptr && !IsPinned(tensor)) {
    source = pinned_.Empty(tensor.dtype(), tensor.shape());
    std::copy_n(tensor.data(), tensor.bytes(), source.data());
  }
  Tensor copy = arena_.Empty(tensor.dtype(), tensor.shape());
  in_flight_.push_back(source);
  bytes_in_flight_ += FreeList::Rounded(source.bytes());
  queue_->Copy(copy.data(), source.data(), source.bytes());
  return copy;
}

Tensor Stream::ToHost(const Tensor& tensor) {
  if (DeviceOf(tensor) == nullptr) return tensor;
  Tensor copy = pinned_.Empty(tensor.dtype(), tensor.shape());
  queue_->Copy(copy.data(), tensor.data(), tensor.bytes());
  Wait();
  return copy;
}

void Stream::Wait() {
  queue_->Wait();
  in_flight_.clear();
  bytes_in_flight_ = 0;
  PIR_REQUIRE(std::exchange(*status(), 0) == 0,
              "an index is out of range, or an integer is divided by zero");
}

size_t Stream::Shrink() { return arena_.Shrink(kKeptBytes) + pinned_.Shrink(kKeptBytes); }

}  // namespace pir::gpu
