#include "paddle/dialect/pd_kernel/kernel_key.h"

#include <ostream>

namespace pir {

std::ostream& operator<<(std::ostream& os, Place place) {
  return os << (place == Place::kCPU ? "CPU" : "GPU");
}

std::ostream& operator<<(std::ostream& os, const KernelKey& key) {
  return os << "<backend:" << key.backend << "|layout:" << key.layout << "|dtype:" << key.dtype
            << '>';
}

}  // namespace pir
