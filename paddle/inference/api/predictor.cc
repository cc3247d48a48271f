#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>

#include "paddle/gpu/stream.h"
#include "paddle/inference/session.h"
#include "paddle/inference/version.h"
#include "paddle_inference_api.h"

namespace {

// paddle::DataType lists the types in our own order.
static_assert(static_cast<int>(paddle::DataType::COMPLEX128) ==
              static_cast<int>(pir::DataType::kComplex128));
pir::DataType Internal(paddle::DataType dtype) { return static_cast<pir::DataType>(dtype); }

// Indexed by paddle_infer::DataType.
constexpr pir::DataType kDataTypes[] = {
    pir::DataType::kFloat32,   pir::DataType::kInt64,      pir::DataType::kInt32,
    pir::DataType::kUInt8,     pir::DataType::kInt8,       pir::DataType::kFloat16,
    pir::DataType::kBool,      pir::DataType::kFloat64,    pir::DataType::kBFloat16,
    pir::DataType::kComplex64, pir::DataType::kComplex128, pir::DataType::kInt16};

paddle_infer::DataType Public(pir::DataType dtype) {
  return static_cast<paddle_infer::DataType>(std::ranges::find(kDataTypes, dtype) - kDataTypes);
}

paddle::Tensor Public(const std::string& name, const pir::Tensor& tensor) {
  return {name, static_cast<paddle::DataType>(tensor.dtype()), tensor.shape(), tensor.buffer()};
}

void RequireType(const std::string& name, pir::DataType actual, pir::DataType asked) {
  PIR_REQUIRE(actual == asked, "'", name, "' is ", actual, ", not ", asked);
}

}  // namespace

namespace paddle {

int64_t Tensor::numel() const {
  return data_ ? std::reduce(shape_.begin(), shape_.end(), int64_t{1}, std::multiplies()) : 0;
}

const void* Tensor::CheckedData(DataType asked) const {
  RequireType(name_, Internal(dtype_), Internal(asked));
  return data_.get();
}

Tensor Tensor::copy_to(const CPUPlace& /*place*/, bool /*blocking*/) const {
  if (!data_) return *this;
  const pir::Tensor tensor(Internal(dtype_), shape_, std::const_pointer_cast<void>(data_));
  return Public(name_, tensor.Clone());
}

}  // namespace paddle

namespace paddle_infer {

struct Predictor::Impl {
  explicit Impl(std::shared_ptr<pir::Model> model)
      : session(std::make_shared<pir::Session>(std::move(model))) {}

  HookHandle AddHook(const InputTensorHookFunc& hook, bool on_output,
                     std::optional<std::vector<std::string>> tensors) const {
    PIR_REQUIRE(hook, "a hook must not be empty");
    const auto call = [hook](const std::string& op, const std::string& name,
                             const pir::Tensor& tensor) { hook(op, name, Public(name, tensor)); };
    const int64_t id = session->AddHook({call, on_output, std::move(tensors)});
    return HookHandle([id, weak = std::weak_ptr(session)] {
      if (const auto alive = weak.lock()) alive->RemoveHook(id);
    });
  }

  const std::shared_ptr<pir::Session> session;
  pir::Guarded<std::map<std::string, pir::Tensor>> external_outputs;
};

struct Tensor::Impl {
  std::shared_ptr<Predictor::Impl> predictor;
  pir::Handle handle;
};

Tensor::Tensor(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Tensor::~Tensor() = default;

const std::string& Tensor::name() const { return impl_->handle.port().name; }
DataType Tensor::type() const { return Public(impl_->handle.dtype()); }
void Tensor::SetLoD(const std::vector<std::vector<size_t>>& lod) { impl_->handle.set_lod(lod); }
std::vector<std::vector<size_t>> Tensor::lod() const { return impl_->handle.lod(); }

std::vector<int> Tensor::shape() const {
  const pir::Ints shape = impl_->handle.shape();
  PIR_REQUIRE(std::ranges::all_of(shape, std::in_range<int, int64_t>), "the shape of '", name(),
              "', ", shape, ", does not fit in ints");
  return {shape.begin(), shape.end()};
}

void Tensor::Reshape(const std::vector<int>& shape) {
  impl_->handle.Reshape({shape.begin(), shape.end()});
}

void Tensor::CopyFrom(const void* data, paddle::DataType dtype) {
  pir::Handle& handle = impl_->handle;
  const std::optional<pir::Ints> shape = handle.TryShape();
  PIR_REQUIRE(shape, "call Reshape on '", name(), "' before CopyFromCpu");
  PIR_REQUIRE(data != nullptr || std::ranges::count(*shape, 0) > 0, "null data for '", name(), "'");
  handle.CopyFrom({Internal(dtype), *shape, data});
}

void Tensor::CopyTo(void* data, paddle::DataType dtype) const {
  const pir::Tensor value = impl_->handle.value();
  RequireType(name(), value.dtype(), Internal(dtype));
  PIR_REQUIRE(data != nullptr || value.numel() == 0, "null data for '", name(), "'");
  impl_->handle.Copy(value, data);
}

void Tensor::Share(void* data, paddle::DataType dtype, const std::vector<int>& shape,
                   PlaceType place) {
  const std::optional<int> gpu = impl_->predictor->session->model()->options().gpu;
  PIR_REQUIRE(place == PlaceType::kCPU || (place == PlaceType::kGPU && gpu), "the data of '",
              name(), "' must be on the CPU", gpu ? " or the GPU" : "");
  std::shared_ptr<void> memory(data, [](void*) {});
  if (place == PlaceType::kGPU && data != nullptr) {
    memory = pir::gpu::Placed(data, pir::gpu::OpenDevice(*gpu), pir::gpu::Memory::kDevice, nullptr);
    pir::gpu::NoteSharedTensor();
  }
  pir::Tensor tensor(Internal(dtype), {shape.begin(), shape.end()}, std::move(memory));
  PIR_REQUIRE(data != nullptr || tensor.numel() == 0, "null data for '", name(), "'");
  if (!impl_->handle.is_output()) return impl_->handle.Share(std::move(tensor));
  (*impl_->predictor->external_outputs.Lock())[name()] = std::move(tensor);
}

Predictor::Predictor(const Config& config)
    : Predictor(std::make_shared<Impl>(std::make_shared<pir::Model>(config.settings()))) {}

std::vector<std::string> Predictor::GetInputNames() const {
  return Names(impl_->session->model()->inputs());
}

std::vector<std::string> Predictor::GetOutputNames() const {
  return Names(impl_->session->model()->outputs());
}

std::map<std::string, std::vector<int64_t>> Predictor::GetInputTensorShape() const {
  std::map<std::string, std::vector<int64_t>> shapes;
  for (const pir::Port& port : impl_->session->model()->inputs()) {
    shapes[port.name] = port.dims.value_or(pir::Ints());
  }
  return shapes;
}

std::map<std::string, DataType> Predictor::GetInputTypes() const {
  std::map<std::string, DataType> types;
  for (const pir::Port& port : impl_->session->model()->inputs()) {
    types[port.name] = Public(port.dtype);
  }
  return types;
}

std::unique_ptr<Tensor> Predictor::GetInputHandle(const std::string& name) {
  return std::make_unique<Tensor>(std::make_unique<Tensor::Impl>(
      Tensor::Impl{impl_, pir::Handle::Input(impl_->session, name)}));
}

std::unique_ptr<Tensor> Predictor::GetOutputHandle(const std::string& name) {
  return std::make_unique<Tensor>(std::make_unique<Tensor::Impl>(
      Tensor::Impl{impl_, pir::Handle::Output(impl_->session, name)}));
}

bool Predictor::Run() {
  impl_->session->Run();
  const auto external_outputs = impl_->external_outputs.Lock();
  for (const auto& [name, buffer] : *external_outputs) {
    const pir::Handle handle = pir::Handle::Output(impl_->session, name);
    const pir::Tensor value = handle.value();
    RequireType(name, value.dtype(), buffer.dtype());
    PIR_REQUIRE(value.numel() <= buffer.numel(), "output '", name, "' has shape ", value.shape(),
                ", which does not fit its external buffer of ", buffer.shape());
    pir::gpu::Device* device = pir::gpu::DeviceOf(buffer);
    device != nullptr ? device->Copy(buffer.data(), value.data(), value.bytes())
                      : handle.Copy(value, buffer.data());
  }
  return true;
}

std::unique_ptr<Predictor> Predictor::Clone() const {
  return std::unique_ptr<Predictor>(new Predictor(std::make_shared<Impl>(impl_->session->model())));
}

HookHandle Predictor::RegisterInputHook(const InputTensorHookFunc& hook) {
  return impl_->AddHook(hook, /*on_output=*/false, std::nullopt);
}

HookHandle Predictor::RegisterOutputHook(const OutputTensorHookFunc& hook) {
  return impl_->AddHook(hook, /*on_output=*/true, std::nullopt);
}

HookHandle Predictor::RegisterOutputHook(const OutputTensorHookFunc& hook,
                                         const std::vector<std::string>& tensors) {
  return impl_->AddHook(hook, /*on_output=*/true, tensors);
}

uint64_t Predictor::TryShrinkMemory() { return impl_->session->Shrink(); }
int64_t Predictor::fallback_count() const { return impl_->session->fallback_count(); }
std::string Predictor::Profile() const { return impl_->session->Profile(); }

std::shared_ptr<Predictor> CreatePredictor(const Config& config) {
  return std::make_shared<Predictor>(config);
}

int GetNumBytesOfDataType(DataType dtype) {
  PIR_REQUIRE(static_cast<size_t>(dtype) < std::size(kDataTypes), "unknown DataType ", dtype);
  return static_cast<int>(SizeOf(kDataTypes[dtype]));
}

std::string GetVersion() { return pir::VersionText(); }

namespace services {

PredictorPool::PredictorPool(const Config& config, size_t size) {
  PIR_REQUIRE(size > 0, "a pool needs at least one predictor");
  predictors_.push_back(std::make_unique<Predictor>(config));
  while (predictors_.size() < size) predictors_.push_back(predictors_.front()->Clone());
}

Predictor* PredictorPool::Retrieve(size_t index) {
  PIR_REQUIRE(index < predictors_.size(), "index ", index, " is outside a pool of ",
              predictors_.size());
  return predictors_[index].get();
}

}  // namespace services
}  // namespace paddle_infer
