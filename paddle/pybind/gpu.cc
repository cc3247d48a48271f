#include "paddle/pybind/gpu.h"

#include <dlpack/dlpack.h>
#include <pybind11/stl.h>

#include <mutex>
#include <utility>

#include "paddle/gpu/stream.h"
#include "paddle/inference/session.h"
#include "paddle/pybind/gil.h"

namespace py = pybind11;

namespace pir {
namespace {

// A consumer renames the capsule, and from then on it is the one to call the deleter.
constexpr char kFresh[] = "dltensor";
constexpr char kUsed[] = "used_dltensor";

constexpr uint8_t kDLBool = 6;  // It came with DLPack 0.8.

uint8_t CodeOf(DataType dtype) {
  if (dtype == DataType::kBool) return kDLBool;
  if (dtype == DataType::kBFloat16) return kDLBfloat;
  if (IsInteger(dtype)) return dtype == DataType::kUInt8 ? kDLUInt : kDLInt;
  return IsComplex(dtype) ? kDLComplex : kDLFloat;
}

DataType DataTypeOf(const DLDataType& type) {
  for (int i = 1; i <= static_cast<int>(DataType::kComplex128); ++i) {
    const auto dtype = static_cast<DataType>(i);
    if (type.code == CodeOf(dtype) && type.bits == 8 * SizeOf(dtype) && type.lanes == 1)
      return dtype;
  }
  Throw("a tensor cannot hold DLPack's type ", int{type.code}, " of ", int{type.bits}, " bits");
}

int DeviceId(const Tensor& tensor) { return gpu::DeviceOf(tensor)->properties().id; }

struct Exported {
  Tensor tensor;
  Ints shape = tensor.shape();
  Ints strides = ToInts(RowMajorStrides(ToShape(shape)));
  DLManagedTensor managed{};
};

// A run has ended before its outputs can be had, so the consumer's stream has nothing to wait for.
py::capsule Export(const Tensor& tensor) {
  gpu::NoteSharedTensor();
  auto* exported = new Exported{tensor};
  exported->managed = {
      .dl_tensor = {.data = tensor.data(),
                    .device = {kDLCUDA, DeviceId(tensor)},
                    .ndim = tensor.rank(),
                    .dtype = {CodeOf(tensor.dtype()),
                              static_cast<uint8_t>(8 * SizeOf(tensor.dtype())), 1},
                    .shape = exported->shape.data(),
                    .strides = exported->strides.data()},
      .manager_ctx = exported,
      .deleter = [](DLManagedTensor* self) { delete static_cast<Exported*>(self->manager_ctx); }};
  const PyCapsule_Destructor drop = [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, kFresh) == 0) return;
    auto* managed = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, kFresh));
    managed->deleter(managed);
  };
  return py::capsule(&exported->managed, kFresh, drop);
}

// A producer's deleter may wait for the GIL, and a predictor drops tensors while it holds locks
// that a thread with the GIL may be waiting for. So the deleter is called later, by Python.
class Returns {
 public:
  static void Add(DLManagedTensor* tensor) {
    const std::lock_guard lock(mutex_);
    tensors_.push_back(tensor);
    if (tensors_.size() == 1 && Py_IsInitialized() != 0) Py_AddPendingCall(Flush, nullptr);
  }

  // Only the main thread makes pending calls, so each import does this too.
  static int Flush(void* /*unused*/ = nullptr) {
    std::unique_lock lock(mutex_);
    const std::vector<DLManagedTensor*> due = std::exchange(tensors_, {});
    lock.unlock();
    for (DLManagedTensor* tensor : due) {
      if (tensor->deleter != nullptr) tensor->deleter(tensor);
    }
    return 0;
  }

 private:
  static inline std::mutex mutex_;
  static inline std::vector<DLManagedTensor*> tensors_;
};

void RequireRowMajor(const DLTensor& from, const Ints& shape) {
  const Ints dense = ToInts(RowMajorStrides(ToShape(shape)));
  for (size_t axis = 0; from.strides != nullptr && axis < shape.size(); ++axis) {
    PIR_REQUIRE(shape[axis] == 1 || from.strides[axis] == dense[axis],
                "a tensor on the GPU must be contiguous, but one of shape ", shape, " has strides ",
                Ints(from.strides, from.strides + from.ndim));
  }
}

Tensor Import(const py::capsule& capsule) {
  Returns::Flush();
  auto* managed = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule.ptr(), kFresh));
  if (managed == nullptr) throw py::error_already_set();
  const DLTensor& from = managed->dl_tensor;
  PIR_REQUIRE(from.device.device_type == kDLCUDA, "the tensor is not on an NVIDIA GPU");
  const DataType dtype = DataTypeOf(from.dtype);
  const Ints shape(from.shape, from.shape + from.ndim);
  gpu::Device& device = gpu::OpenDevice(from.device.device_id);
  // An empty one may have no memory at all, and ours always have some.
  if (Tensor(dtype, shape, nullptr).numel() == 0)
    return gpu::Upload(device, {{Tensor::Empty(dtype, shape)}})[0];
  RequireRowMajor(from, shape);

  gpu::NoteSharedTensor();
  PyCapsule_SetName(capsule.ptr(), kUsed);
  const std::shared_ptr<void> owner(managed, Returns::Add);
  void* data = static_cast<std::byte*>(from.data) + from.byte_offset;
  return {dtype, shape, gpu::Placed(data, device, gpu::Memory::kDevice, owner)};
}

}  // namespace

void BindGpu(py::module_ m) {
  using Unlocked = py::call_guard<GilReleased>;
  m.def("device_count", gpu::DeviceCount, Unlocked());
  m.def("capability", [](int id) { return gpu::Describe(id).capability; }, Unlocked());
  m.def("cuda_version", gpu::CudaVersion);
  m.def("cudnn_version", gpu::CudnnVersion);

  py::class_<Tensor>(m, "Array", py::module_local())
      .def(py::init(&Import))
      .def("to_dlpack", Export)
      .def("device", DeviceId)
      .def("shape", &Tensor::shape)
      .def("dtype", [](const Tensor& self) { return Name(self.dtype()); })
      .def(
          "share_with", [](const Tensor& self, Handle& input) { input.Share(self); }, Unlocked())
      .def("copy_to", [](const Tensor& self, const py::buffer& array) {
        const py::buffer_info to = array.request(/*writable=*/true);
        PIR_CHECK(to.size * to.itemsize == self.bytes());
        const GilReleased released;
        gpu::DeviceOf(self)->Copy(to.ptr, self.data(), self.bytes());
      });
  m.def("array_of", [](const Handle& handle) {
    const Tensor value = handle.value();
    return gpu::DeviceOf(value) != nullptr ? std::optional(value) : std::nullopt;
  });
}

}  // namespace pir
