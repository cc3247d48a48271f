#include "test/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pir;
  return fuzz::Try(data, size, [](std::string bytes) {
    // What parses must print as text that parses.
    IrContext* context = fuzz::Context();
    const std::string text = Program::Parse(bytes, context)->ToString();
    try {
      Program::Parse(text, context);
    } catch (const Error& error) {
      Throw<InternalError>("printed IR does not parse: ", error.what());
    }
  });
}
