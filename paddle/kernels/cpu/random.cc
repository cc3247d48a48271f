#include <random>

#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/tensor.h"

namespace pir::cpu {

// The engine and the distributions are Paddle's, so a seed gives the numbers that it gives there.
void Random(const Ints& /*shape*/, DataType dtype, bool normal, int64_t seed, Tensor* out) {
  std::mt19937_64 engine(seed != 0 ? seed : std::random_device()());
  Dispatch<DataTypeSet::kWideFloat>(dtype, [&]<typename T>() {
    std::normal_distribution<T> gaussian;
    std::uniform_real_distribution<T> uniform;
    for (T& value : out->span<T>()) value = normal ? gaussian(engine) : uniform(engine);
  });
}

}  // namespace pir::cpu
