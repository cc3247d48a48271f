#include "test/fuzz/fuzz.h"

using namespace pir;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzz::Try(data, size,
                   [](std::string bytes) { fuzz::Import(*ParseLegacyProgram(std::move(bytes))); });
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max, unsigned seed) {
  return fuzz::Mutate(data, size, max, seed, fuzz::EditProtobuf);
}
