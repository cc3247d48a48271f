// CUDA's driver: one device, its memory, streams, events, graphs and modules.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "test/gpu/stand_in/ptx.h"
#include "test/gpu/stand_in/stand_in.h"

using namespace pir::stand_in;  // NOLINT(google-build-using-namespace)
using Work = std::function<void()>;

struct CUctx_st {};
struct CUstream_st {
  void Drain() {
    for (; !work.empty(); work.pop_front()) work.front()();
  }

  std::deque<Work> work;
  std::optional<std::vector<Work>> recording;
};
struct CUevent_st {
  bool is_timed;
  CUstream stream = nullptr;
  std::shared_ptr<bool> is_done;
};
struct CUgraph_st {
  std::vector<Work> work;
};
struct CUgraphExec_st : CUgraph_st {};
struct CUfunc_st {
  Kernel kernel;
};
struct CUmod_st {
  std::map<std::string, CUfunc_st> functions;
};

namespace {

// With this bit set, a pointer faults on the host.
constexpr uint64_t kDeviceBit = uint64_t{1} << 54;

struct State {
  std::recursive_mutex mutex;
  std::map<std::string, int64_t, std::less<>> calls;
  std::map<uint64_t, Allocation> allocations;
  int64_t device_bytes = 0;
  CUctx_st context;
  CUstream_st default_stream;
};

State& state() {
  static auto& state = *new State;
  return state;
}

thread_local int contexts = 0;
thread_local bool is_capturing = false;

int64_t Setting(const char* name, int64_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::atoll(value) : otherwise;
}

int64_t TotalBytes() { return Setting("STAND_IN_MEMORY_MB", 16 << 10) << 20; }

// The per-thread stream and the legacy one wait for each other, so here they are one.
CUstream_st& StreamOf(CUstream stream) {
  const bool is_default =
      stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
  return is_default ? state().default_stream : *stream;
}

uint64_t Allocate(size_t size, uint64_t tag) {
  STAND_IN_RULE(size > 0);
  auto* bytes = new (std::align_val_t{256}) std::byte[size];
  std::memset(bytes, 0xff, size);
  const uint64_t address = reinterpret_cast<uint64_t>(bytes) | tag;
  state().allocations[address] = {address, size, bytes,
                                  std::vector<Allocation::Granule>(size / 256 + 1)};
  return address;
}

size_t Free(uint64_t address) {
  const auto entry = state().allocations.extract(address);
  STAND_IN_RULE(entry, "this memory was not allocated");
  operator delete[](entry.mapped().bytes, std::align_val_t{256});
  return entry.mapped().size;
}

Allocation* Find(uint64_t address) {
  const auto next = state().allocations.upper_bound(address);
  if (next == state().allocations.begin()) return nullptr;
  return std::prev(next)->second.Holds(address, 1) ? &std::prev(next)->second : nullptr;
}

bool IsPageable(uint64_t address) {
  return (address & kDeviceBit) == 0 && Find(address) == nullptr;
}

}  // namespace

namespace pir::stand_in {

void Violation(const std::string& message) {
  std::fprintf(stderr, "GPU stand-in: %s\n", message.c_str());
  std::abort();
}

Call::Call(std::string_view name, Needs needs) : lock_(state().mutex) {
  ++state().calls[std::string(name)];
  STAND_IN_RULE(needs == kNothing || contexts > 0, name, " needs a current context");
  STAND_IN_RULE(needs != kNoCapture || !is_capturing, name, " is not allowed during capture");
  const char* failing = std::getenv("STAND_IN_FAIL");
  must_fail_ = failing != nullptr && name == failing;
}

Allocation& AllocationAt(uint64_t address, size_t length) {
  Allocation* found = Find(address);
  STAND_IN_RULE(found != nullptr && found->Holds(address, length), "the GPU cannot address ",
                length, " bytes at ", std::hex, address);
  return *found;
}

std::byte* Resolve(const void* address, size_t length) {
  const auto number = reinterpret_cast<uint64_t>(address);
  const Allocation& allocation = AllocationAt(number, length);
  return allocation.bytes + (number - allocation.address);
}

void Enqueue(CUstream stream, Work work) {
  CUstream_st& to = StreamOf(stream);
  STAND_IN_RULE(to.recording.has_value() == is_capturing, "work strays from the captured stream");
  to.recording ? to.recording->push_back(std::move(work)) : to.work.push_back(std::move(work));
}

float LoadFloat(DataType dtype, const std::byte* array, int64_t index) {
  if (dtype == DataType::kFloat32) return reinterpret_cast<const float*>(array)[index];
  if (dtype == DataType::kFloat16) return reinterpret_cast<const _Float16*>(array)[index];
  return std::bit_cast<float>(uint32_t{reinterpret_cast<const uint16_t*>(array)[index]} << 16);
}

void StoreFloat(DataType dtype, std::byte* array, int64_t index, float value) {
  if (dtype == DataType::kFloat32) {
    reinterpret_cast<float*>(array)[index] = value;
  } else if (dtype == DataType::kFloat16) {
    reinterpret_cast<_Float16*>(array)[index] = static_cast<_Float16>(value);
  } else {
    const auto bits = std::bit_cast<uint32_t>(value);
    reinterpret_cast<uint16_t*>(array)[index] =
        value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
}

}  // namespace pir::stand_in

#define DRIVER_CALL(needs) STAND_IN_CALL(needs, CUDA_ERROR_UNKNOWN)

extern "C" {

int64_t StandInCalls(const char* name) {
  const std::lock_guard lock(state().mutex);
  return state().calls[name];
}

int64_t StandInBytes() { return state().device_bytes; }

CUresult cuInit(unsigned flags) {
  DRIVER_CALL(kNothing);
  STAND_IN_RULE(flags == 0);
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr && *visible == 0 ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = Setting("STAND_IN_DRIVER", CUDA_VERSION);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_UNKNOWN ? "CUDA_ERROR_UNKNOWN" : "CUDA_ERROR";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
  *text = "the stand-in was told to fail";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return ordinal == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char* name, int length, CUdevice /*device*/) {
  std::snprintf(name, length, "Stand-in");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  const int capability = Setting("STAND_IN_CAPABILITY", 90);
  const bool is_major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  STAND_IN_RULE(is_major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  *value = is_major ? capability / 10 : capability % 10;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
  DRIVER_CALL(kNothing);
  *context = &state().context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  DRIVER_CALL(kNothing);
  STAND_IN_RULE(context == &state().context);
  ++contexts;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  STAND_IN_RULE(contexts-- > 0);
  *context = &state().context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = contexts > 0 ? &state().context : nullptr;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  DRIVER_CALL(kNoCapture);
  if (size > TotalBytes() - std::min(state().device_bytes, TotalBytes()))
    return CUDA_ERROR_OUT_OF_MEMORY;
  *address = Allocate(size, kDeviceBit);
  state().device_bytes += size;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  DRIVER_CALL(kNoCapture);
  state().device_bytes -= Free(address);
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void** pages, size_t size, unsigned /*flags*/) {
  DRIVER_CALL(kNoCapture);
  *pages = reinterpret_cast<void*>(Allocate(size, 0));
  return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void* pages) {
  DRIVER_CALL(kNoCapture);
  Free(reinterpret_cast<uint64_t>(pages));
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  DRIVER_CALL(kContext);
  *total = TotalBytes();
  *free = std::max<int64_t>(TotalBytes() - state().device_bytes, 0);
  return CUDA_SUCCESS;
}

// A copy of pageable memory may wait for the stream, so a predictor's own must never make one.
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  DRIVER_CALL(kContext);
  STAND_IN_RULE((!IsPageable(to) && !IsPageable(from)) || stream == CU_STREAM_PER_THREAD);
  Enqueue(stream, [=] {
    const auto resolve = [&](CUdeviceptr address) {
      auto* pointer = reinterpret_cast<std::byte*>(address);
      return IsPageable(address) ? pointer : Resolve(pointer, size);
    };
    std::memcpy(resolve(to), resolve(from), size);
  });
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  DRIVER_CALL(kContext);
  STAND_IN_RULE(flags == CU_STREAM_NON_BLOCKING, "capture would disable the default stream");
  *stream = new CUstream_st;
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
  DRIVER_CALL(kContext);
  stream->Drain();
  delete stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  DRIVER_CALL(kNoCapture);
  STAND_IN_RULE(!StreamOf(stream).recording);
  StreamOf(stream).Drain();
  return CUDA_SUCCESS;
}

// Told to fail, it says that there is work to wait for.
CUresult cuStreamQuery(CUstream stream) {
  STAND_IN_CALL(kNoCapture, CUDA_ERROR_NOT_READY);
  return StreamOf(stream).work.empty() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  DRIVER_CALL(kContext);
  *event = new CUevent_st{(flags & CU_EVENT_DISABLE_TIMING) == 0};
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  DRIVER_CALL(kContext);
  delete event;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  DRIVER_CALL(kNoCapture);
  event->stream = stream;
  Enqueue(stream, [is_done = event->is_done = std::make_shared<bool>()] { *is_done = true; });
  return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned /*flags*/) {
  DRIVER_CALL(kNoCapture);
  STAND_IN_RULE(event->is_done && &StreamOf(event->stream) != &StreamOf(stream));
  Enqueue(stream, [other = event->stream] { StreamOf(other).Drain(); });
  return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  DRIVER_CALL(kContext);
  for (CUevent event : {start, end})
    STAND_IN_RULE(event->is_timed && event->is_done && *event->is_done);
  *milliseconds = 1;
  return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode /*mode*/) {
  DRIVER_CALL(kNoCapture);
  STAND_IN_RULE(&StreamOf(stream) != &state().default_stream && !stream->recording);
  stream->recording.emplace();
  is_capturing = true;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  const Call call(__func__, Call::kContext);
  STAND_IN_RULE(std::exchange(is_capturing, false) && stream->recording);
  *graph = call.must_fail() ? nullptr : new CUgraph_st{*stream->recording};
  stream->recording.reset();
  return call.must_fail() ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long /*flags*/) {
  DRIVER_CALL(kNoCapture);
  *executable = new CUgraphExec_st{*graph};
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  DRIVER_CALL(kNoCapture);
  for (const Work& work : graph->work) Enqueue(stream, work);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  DRIVER_CALL(kContext);
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec graph) {
  DRIVER_CALL(kContext);
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned /*count*/,
                            CUjit_option* /*options*/, void** /*values*/) {
  DRIVER_CALL(kNoCapture);
  *module = new CUmod_st;
  for (Kernel& kernel : ParsePtx(static_cast<const char*>(image))) {
    STAND_IN_RULE(kernel.shared_bytes <= 48 << 10 && kernel.parameters * sizeof(int64_t) <= 4096);
    (*module)->functions[kernel.name].kernel = kernel;
  }
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  DRIVER_CALL(kNoCapture);
  for (const auto& [name, function] : module->functions)
    STAND_IN_RULE(function.kernel.instructions.use_count() == 1,
                  "a launch or a graph still needs it");
  delete module;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  DRIVER_CALL(kNoCapture);
  const auto found = module->functions.find(name);
  STAND_IN_RULE(found != module->functions.end(), name);
  *function = &found->second;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocks_y, unsigned blocks_z,
                        unsigned threads, unsigned threads_y, unsigned threads_z,
                        unsigned shared_bytes, CUstream stream, void** parameters, void** extra) {
  DRIVER_CALL(kContext);
  const Kernel& kernel = function->kernel;
  STAND_IN_RULE(blocks >= 1 && blocks <= INT32_MAX && threads >= 1 &&
                threads <= kernel.max_threads);
  STAND_IN_RULE(blocks_y * blocks_z * threads_y * threads_z == 1 && threads % kLanes == 0 &&
                    shared_bytes == 0 && extra == nullptr,
                "not modelled");
  std::vector<uint64_t> arguments(kernel.parameters);
  for (size_t i = 0; i < arguments.size(); ++i)
    std::memcpy(&arguments[i], parameters[i], sizeof(uint64_t));
  Enqueue(stream, [=] { RunGrid(kernel, blocks, threads, arguments); });
  return CUDA_SUCCESS;
}

}  // extern "C"
