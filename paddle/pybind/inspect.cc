#include "paddle/pybind/inspect.h"

#include <pybind11/stl.h>

#include "paddle/inference/session.h"
#include "paddle/pybind/gil.h"

namespace py = pybind11;

namespace pir {

void BindInspection(py::module_ m) {
  py::class_<ProfileEntry>(m, "ProfileEntry", py::module_local())
      .def_readonly("name", &ProfileEntry::name)
      .def_readonly("sources", &ProfileEntry::sources)
      .def_readonly("calls", &ProfileEntry::calls)
      .def_readonly("seconds", &ProfileEntry::seconds)
      .def_readonly("flops", &ProfileEntry::flops)
      .def_readonly("bytes", &ProfileEntry::bytes);
  m.def("profile_entries", &Session::ProfileEntries, py::call_guard<GilReleased>());
}

}  // namespace pir
