#include "test/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pir;
  return fuzz::Try(data, size, [](std::string bytes) {
    const auto store = WeightStore::FromBuffer(std::move(bytes));
    // Copying shows that a tensor owns all the memory that its shape claims.
    for (const auto& item :
         store->Read({{"a", {{-1}}}, {"b", {{-1, -1}, true}}, {"c", {{}, true}}})) {
      item.second.Clone();
    }
  });
}
