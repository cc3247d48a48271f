// Scopes that give up Python's lock, or take it, and are safe while the interpreter shuts down.
#pragma once

#include <cxxabi.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

namespace pir {

// Python ends a daemon thread that asks for the GIL during shutdown by unwinding its stack, which
// would abort the process in the first destructor. Such a thread waits for the exit instead.
template <typename Acquire>
auto AcquireOrPark(const Acquire& acquire) {
  try {
    return acquire();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

struct GilReleased {
  ~GilReleased() {
    AcquireOrPark([this] { PyEval_RestoreThread(thread); });
  }
  PyThreadState* thread = PyEval_SaveThread();
};

struct GilHeld {
  ~GilHeld() { PyGILState_Release(state); }
  PyGILState_STATE state = AcquireOrPark(PyGILState_Ensure);
};

}  // namespace pir
