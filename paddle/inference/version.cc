#include "paddle/inference/version.h"

namespace pir {

const char* ProjectVersion() { return PADDLE_IR_VERSION; }

std::string VersionText() {
  return std::string("version: ") + kPaddleVersion + "\npaddle-ir: " + ProjectVersion() + "\n";
}

}  // namespace pir
