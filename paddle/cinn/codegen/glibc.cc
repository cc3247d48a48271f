// LLVM's one call of arc4random would make the wheel need glibc 2.36, and so shut out Ubuntu 22.04.
// The linker sends the call here.
#include <cstdint>
#include <random>

extern "C" uint32_t __wrap_arc4random() { return std::random_device()(); }
