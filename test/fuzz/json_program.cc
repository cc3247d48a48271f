#include "test/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pir;
  return fuzz::Try(data, size,
                   [](std::string bytes) { fuzz::Import(*ParseJsonProgram(std::move(bytes))); });
}
