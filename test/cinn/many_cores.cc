// Linked in place of runtime/cores.cc, so that these tests plan for, and run on, as many threads as
// they ask for, whatever the machine has.
#include "paddle/runtime/threads.h"

namespace pir {

int AvailableCores() { return 16; }
int DefaultThreadCount() { return 1; }

}  // namespace pir
