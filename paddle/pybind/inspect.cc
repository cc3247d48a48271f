// python/paddle_ir/tools/_native.pyi gives the types of all this.
#include "paddle/pybind/inspect.h"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "paddle/dialect/dialects.h"
#include "paddle/dialect/op/types.h"
#include "paddle/inference/inspect_graph.h"
#include "paddle/inference/inspect_machine.h"
#include "paddle/inference/inspect_passes.h"
#include "paddle/inference/session.h"
#include "paddle/pybind/gil.h"
#include "paddle/runtime/threads.h"
#include "paddle/runtime/tiles/stage_program.h"
#include "paddle/runtime/timeline.h"

namespace py = pybind11;

namespace pir {
namespace {

using Shapes = std::map<std::string, Ints>;
// A name, a dtype and the extents, if the rank is known.
using Signature = std::tuple<std::string, std::string, std::optional<Ints>>;

Signature SignatureOf(const std::string& name, Type type) {
  if (!type) return {name, "unsupported", std::nullopt};
  const auto dense = type.dyn_cast<DenseTensorType>();
  return {name, std::string(Name(DataTypeOf(type))),
          dense ? std::optional(dense.dims()) : std::nullopt};
}

template <typename Named>
std::vector<Signature> Signatures(const std::vector<Named>& tensors) {
  std::vector<Signature> signatures;
  signatures.reserve(tensors.size());
  for (const auto& [name, type] : tensors) signatures.push_back(SignatureOf(name, type));
  return signatures;
}

// A model as it was loaded. Its copies share the weights.
class Source {
 public:
  Source(const std::string& program, const std::string& weights)
      : program_(ModelSource::FromFiles(program, weights).Load(NewContext().get())) {}

  const Program& program() const { return *program_; }

  std::unique_ptr<Program> For(const Shapes& shapes) const {
    std::unique_ptr<Program> copy = program_->Clone();
    SetInputShapes(*copy, shapes);
    return copy;
  }

 private:
  std::unique_ptr<Program> program_;
};

auto Graph(const Source& source) {
  std::vector<std::tuple<std::string, int, std::vector<int>, std::vector<Signature>>> ops;
  for (const GraphOp& op : DescribeGraph(source.program())) {
    ops.emplace_back(op.label, op.parent, op.inputs, Signatures(op.results));
  }
  return ops;
}

std::vector<Signature> WeightsOf(const Source& source) {
  std::vector<Signature> weights;
  for (const auto& [name, weight] : source.program().parameters()) {
    weights.push_back(SignatureOf(name, weight.type));
  }
  return weights;
}

auto Outline(const std::string& program) {
  const std::shared_ptr<IrContext> context = NewContext();
  const ModelOutline outline = ModelSource::FromFiles(program, {}).Outline(context.get());
  return std::tuple(Signatures(outline.inputs), Signatures(outline.outputs), outline.op_counts,
                    outline.unsupported_ops, outline.weight_elements);
}

int64_t Number(const void* key) { return reinterpret_cast<intptr_t>(key); }

// Runs once. Each row is a key, a thread, and a start and an end in nanoseconds.
py::array_t<int64_t> TraceRun(Session& session) {
  Ints rows;
  {
    const GilReleased released;
    const Timeline timeline;
    const Span::Time origin = Span::Time::clock::now();
    session.Run();
    const auto since = [&](Span::Time time) {
      return (time - origin) / std::chrono::nanoseconds(1);
    };
    for (const Span& span : timeline.spans()) {
      rows.insert(rows.end(), {Number(span.key), span.thread, since(span.start), since(span.end)});
    }
  }
  return py::array_t<int64_t>(Ints{std::ssize(rows) / 4, 4}, rows.data());
}

}  // namespace

void BindInspection(py::module_ m) {
  using Unlocked = py::call_guard<GilReleased>;

  py::class_<Source>(m, "Source", py::module_local())
      .def(py::init<std::string, std::string>())
      .def("graph", Graph)
      .def("weights", WeightsOf)
      .def("unsupported", [](const Source& self) { return UnsupportedUses(self.program()); })
      .def("unfused", [](const Source& self, const Shapes& s) { return UnfusedOps(self.For(s)); })
      .def("multiplies",
           [](const Source& self, const Shapes& s) { return CountMultiplies(self.For(s)); })
      .def("text", [](const Source& self, const Shapes& s, const std::optional<std::string>& pass) {
        return py::bytes(pass ? TextAfterPass(self.For(s), *pass) : self.For(s)->ToString());
      });
  m.def("outline", Outline);

  py::class_<ProfileEntry>(m, "ProfileEntry", py::module_local())
      .def_readonly("name", &ProfileEntry::name)
      .def_readonly("sources", &ProfileEntry::sources)
      .def_readonly("calls", &ProfileEntry::calls)
      .def_readonly("seconds", &ProfileEntry::seconds)
      .def_readonly("flops", &ProfileEntry::flops)
      .def_readonly("bytes", &ProfileEntry::bytes)
      .def_readonly("shape", &ProfileEntry::shape)
      .def_property_readonly("key", [](const ProfileEntry& self) { return Number(self.key); });
  m.def("profile_entries", &Session::ProfileEntries, Unlocked());
  m.def("silence_profile", &Session::SilenceProfile);
  m.def("trace_run", TraceRun);

  m.def("available_cores", AvailableCores);
  m.def("default_threads", DefaultThreadCount);
  m.def("cache_sizes", [] {
    const CacheSizes caches = CacheSizes::OfHost();
    return std::tuple(caches.l2, caches.l3);
  });
  m.def("peak_flops", PeakFlopsPerSecond, Unlocked());
  m.def("peak_bytes", PeakBytesPerSecond, Unlocked());
}

}  // namespace pir
