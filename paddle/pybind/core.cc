// paddle_ir._core: a thin layer over paddle/inference. python/paddle_ir has the public classes.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>

#include "paddle/gpu/memory.h"
#include "paddle/inference/session.h"
#include "paddle/inference/version.h"
#include "paddle/lowering/taps.h"
#include "paddle/pybind/gil.h"
#include "paddle/pybind/gpu.h"
#include "paddle/pybind/inspect.h"

namespace py = pybind11;

namespace pir {
namespace {

// Getting the GIL back can take 5 ms, so it is kept through anything that is brief.
constexpr size_t kBriefCopy = 256 << 10;

constexpr char kCapsule[] = "paddle_ir.tensor";

// NumPy has no bfloat16, so its bits travel as uint16, as they do in Paddle.
constexpr std::pair<DataType, char> kKinds[] = {
    {DataType::kFloat32, 'f'}, {DataType::kInt64, 'i'},     {DataType::kInt32, 'i'},
    {DataType::kBool, 'b'},    {DataType::kUInt8, 'u'},     {DataType::kInt8, 'i'},
    {DataType::kInt16, 'i'},   {DataType::kFloat16, 'f'},   {DataType::kBFloat16, 'u'},
    {DataType::kFloat64, 'f'}, {DataType::kComplex64, 'c'}, {DataType::kComplex128, 'c'}};

py::dtype ToNumpy(DataType dtype) {
  if (dtype == DataType::kFloat32) return py::dtype::of<float>();  // Skips parsing a name.
  return py::dtype(dtype == DataType::kBFloat16 ? "uint16" : std::string(Name(dtype)));
}

// Undefined if we have no such type.
DataType FromNumpy(const py::dtype& type) {
  for (const auto& [dtype, kind] : kKinds) {
    if (kind == type.kind() && SizeOf(dtype) == type.itemsize()) return dtype;
  }
  return DataType::kUndefined;
}

// Replaces `array` by a copy if it is byte-swapped, or a field of a packed record.
ArrayView ViewOf(py::array& array, DataType dtype) {
  const py::ssize_t size = array.itemsize();
  Ints strides(array.strides(), array.strides() + array.ndim());
  const auto is_whole = [&](int64_t stride) { return stride % size == 0; };
  if (array.dtype().byteorder() == '>' || !std::ranges::all_of(strides, is_whole)) {
    array = array.attr("astype")(ToNumpy(dtype), "C");
    strides.clear();
  }
  for (int64_t& stride : strides) stride /= size;
  return {dtype, {array.shape(), array.shape() + array.ndim()}, array.data(), std::move(strides)};
}

// An array on the tensor's own memory.
py::array Wrap(const Tensor& tensor) {
  const py::capsule owner(
      new Tensor(tensor), kCapsule, +[](void* kept) { delete static_cast<Tensor*>(kept); });
  return {ToNumpy(tensor.dtype()), tensor.shape(), tensor.data(), owner};
}

py::array WrapReadOnly(const Tensor& tensor) {
  py::array array = Wrap(tensor);
  array.attr("setflags")(false);
  return array;
}

py::array CopyOf(py::array array) {
  const DataType dtype = FromNumpy(array.dtype());
  if (dtype == DataType::kUndefined) {
    throw py::type_error(StrCat("a tensor cannot hold ", std::string(py::str(array.dtype()))));
  }
  const ArrayView view = ViewOf(array, dtype);
  const Tensor copy = Tensor::Empty(dtype, view.shape);
  CopyArray(view, copy.data(), 1);
  return Wrap(copy);
}

void CopyFrom(Handle& handle, py::array array) {
  const DataType dtype = FromNumpy(array.dtype());
  const Port& port = handle.port();
  if (std::strchr("SUT", array.dtype().kind()) != nullptr) {
    Throw<Unimplemented>("input '", port.name, "': paddle-ir does not support string inputs");
  }
  PIR_REQUIRE(dtype != DataType::kUndefined, "input '", port.name, "' is ",
              std::string(py::str(array.dtype())), ", but the model expects ", port.dtype);
  const ArrayView view = ViewOf(array, dtype);
  if (array.nbytes() <= kBriefCopy) return handle.CopyFrom(view);
  const GilReleased released;
  handle.CopyFrom(view);
}

py::array CopyTo(const Handle& handle) {
  Tensor value = handle.value();
  const bool is_on_host = gpu::DeviceOf(value) == nullptr;
  if (is_on_host && value.bytes() <= kBriefCopy / 8) {  // malloc recycles these itself.
    py::array array(ToNumpy(value.dtype()), value.shape());
    std::copy_n(value.data(), value.bytes(), static_cast<std::byte*>(array.mutable_data()));
    return array;
  }
  {
    std::optional<GilReleased> released;
    if (!is_on_host || value.bytes() > kBriefCopy) released.emplace();
    value = handle.Copy(value);
  }
  return Wrap(value);
}

void Share(Handle& handle, const py::array& array) {
  const auto* tensor = static_cast<Tensor*>(PyCapsule_GetPointer(array.base().ptr(), kCapsule));
  if (tensor == nullptr) throw py::error_already_set();
  handle.Share(*tensor);
}

void Run(Session& session) {
  // Only the main thread handles signals, so any other takes the GIL once, to find that out.
  bool may_be_main = true;
  const auto poll = [&may_be_main] {
    if (!may_be_main) return;
    const GilHeld held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    const py::handle threading = PyDict_GetItemString(PyImport_GetModuleDict(), "threading");
    if (!threading) return;
    const py::object main = threading.attr("main_thread")().attr("ident");
    may_be_main = main.equal(py::int_(PyThread_get_thread_ident()));
  };
  const GilReleased released;
  session.Run(poll);
}

int64_t AddHook(Session& session, py::object callable, bool on_output,
                std::optional<std::vector<std::string>> tensors) {
  const std::shared_ptr<py::object> kept(new py::object(std::move(callable)), [](py::object* p) {
    const GilHeld held;
    delete p;
  });
  const auto call = [kept](const std::string& op, const std::string& name, const Tensor& tensor) {
    const GilHeld held;
    const ArenaScope system(nullptr);  // What the hook makes is no part of this run.
    (*kept)(op, name, WrapReadOnly(tensor));
  };
  const GilReleased released;
  return session.AddHook({call, on_output, std::move(tensors)});
}

Settings ToSettings(const py::handle from) {
  Settings settings;
  const auto read = [&]<typename T>(const char* name, T& field) {
    field = from.attr(name).cast<T>();
  };
  read("from_memory", settings.from_memory);
  read("prog_buffer", settings.prog_buffer);
  read("params_buffer", settings.params_buffer);
  read("prog_file", settings.prog_file);
  read("params_file", settings.params_file);
  read("model_dir", settings.model_dir);
  read("ir_optim", settings.ir_optim);
  read("threads", settings.pipeline.threads);
  read("cache_dir", settings.pipeline.cache_dir);
  read("deleted_passes", settings.pipeline.deleted_passes);
  read("print_ir", settings.pipeline.print_ir);
  read("printed_passes", settings.pipeline.printed_passes);
  read("profile", settings.pipeline.profile);
  read("allow_16_bit", settings.pipeline.allow_16_bit);
  read("gpu", settings.pipeline.gpu);
  settings.pipeline.gpu_precision =
      ParseDataType(from.attr("gpu_precision").cast<std::string>()).value();
  return settings;
}

std::shared_ptr<Session> NewSession(const py::object& from) {
  Settings settings = ToSettings(from);
  const GilReleased released;
  return std::make_shared<Session>(std::make_shared<Model>(std::move(settings)));
}

// Messages may quote a damaged file, or a path that is not UTF-8.
py::str Decode(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "backslashreplace");
}

void TranslateError(std::exception_ptr exception) {
  try {
    std::rethrow_exception(std::move(exception));
  } catch (const InvalidArgument& error) {
    py::set_error(PyExc_ValueError, Decode(error.what()));
  } catch (const Error& error) {
    py::set_error(PyExc_RuntimeError, Decode(error.what()));
  } catch (const std::bad_alloc&) {
    py::set_error(PyExc_MemoryError, "not enough memory for this model and input");
  }
}

py::tuple ToPython(const ModelFiles& files) {
  return py::make_tuple(py::bytes(files.program), py::bytes(files.weights));
}

}  // namespace

PYBIND11_MODULE(_core, m) {
  using Text = const std::string&;
  using Unlocked = py::call_guard<GilReleased>;
  py::register_local_exception_translator(TranslateError);

  m.attr("__version__") = ProjectVersion();
  m.attr("paddle_version") = kPaddleVersion;
  m.def("version_text", VersionText);
  m.def("find_model", [](Text folder) { return ToPython(FindModel(folder)); });
  m.def("find_model", [](Text first, Text second) { return ToPython(FindModel(first, second)); });
  m.def("summary", [](const py::object& from) { return py::bytes(Summary(ToSettings(from))); });
  m.def("find_gpu_or_announce", FindGpuOrAnnounce, Unlocked());
  m.def("pass_names", PassNames);
  m.def("size_of", [](Text dtype) { return SizeOf(ParseDataType(dtype).value()); });
  m.def("copy_array", CopyOf);

  py::class_<Handle>(m, "Handle", py::module_local())
      .def("copy_from", CopyFrom)
      .def("copy_to", CopyTo)
      .def("share", Share)
      .def("view", [](const Handle& handle) { return WrapReadOnly(gpu::OnHost(handle.value())); })
      .def("declared_shape", [](const Handle& handle) { return handle.port().dims; })
      .def("reshape", &Handle::Reshape)
      .def("shape", &Handle::shape)
      .def("dtype", [](const Handle& handle) { return Name(handle.dtype()); })
      .def("set_lod", &Handle::set_lod)
      .def("lod", &Handle::lod);

  py::class_<Session, std::shared_ptr<Session>>(m, "Session", py::module_local())
      .def(py::init(&NewSession))
      .def("clone", [](const Session& self) { return std::make_shared<Session>(self.model()); })
      .def("input_names", [](const Session& self) { return Names(self.model()->inputs()); })
      .def("output_names", [](const Session& self) { return Names(self.model()->outputs()); })
      .def("input_order",
           [](const Session& self, const std::vector<std::string>& names) {
             return InputOrder(*self.model(), names);
           })
      .def("input", Handle::Input)
      .def("output", Handle::Output)
      .def(
          "tensor_names", [](const Session& self) { return TensorNames(*self.model()->Load()); },
          Unlocked())
      .def("run", Run)
      .def("add_hook", AddHook)
      .def("remove_hook", &Session::RemoveHook)
      .def("shrink", &Session::Shrink, Unlocked())
      .def("fallback_count", &Session::fallback_count)
      .def("profile", &Session::Profile, Unlocked());

  BindGpu(m.def_submodule("gpu"));
  BindInspection(m.def_submodule("inspect"));
}

}  // namespace pir
