#include "paddle/dialect/prim/random.h"

namespace pir::prim {

Meta RandomInferMeta(const Shape& shape, DataType dtype, bool /*normal*/, int64_t /*seed*/) {
  for (const Dim& extent : shape) RequireAtLeast(extent, 0, shape, " has a negative extent");
  return {dtype, shape};
}

}  // namespace pir::prim
