#include "test/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pir;
  return fuzz::Try(data, size, [](std::string bytes) {
    WeightStore::FromBuffer(std::move(bytes))
        ->Read({{"a", {{-1}}}, {"b", {{-1, -1}}}, {"c", {{}, true}}});
  });
}
