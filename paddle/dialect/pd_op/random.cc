#include "paddle/dialect/pd_op/random.h"

#include "paddle/dialect/nd/math.h"
#include "paddle/dialect/pd_op/activation.h"
#include "paddle/dialect/pd_op/cumulative.h"
#include "paddle/dialect/pd_op/ordering.h"
#include "paddle/dialect/pd_op/reduction.h"
#include "paddle/dialect/prim/random.h"

namespace pir::pd {
namespace {

// Wide enough for a result of `dtype`.
Var Draw(const Shape& shape, DataType dtype, int64_t seed = 0, bool normal = false) {
  return prim::Random(shape, IsHalf(dtype) ? DataType::kFloat32 : dtype, normal, seed);
}

}  // namespace

Var Dropout(const Var& x, const Var& seed_tensor, double p, bool is_test, const std::string& mode,
            int64_t seed, bool fix_seed) {
  const bool upscales = mode == "upscale_in_train";
  if (p == 0 || (is_test && upscales)) return x;
  if (is_test) return x * (1 - p);
  if (seed_tensor) seed = Elements(nd::Reshape(seed_tensor, {}))[0].value();
  const Var draws = Draw(x.shape(), DataType::kFloat32, seed_tensor || fix_seed ? seed : 0);
  return nd::Where(draws < p, 0, upscales ? x / (1 - p) : x);
}

Var Rrelu(const Var& x, double lower, double upper, bool is_test) {
  return nd::Widened(x, [&](const Var& v) {
    const Var share = is_test ? nd::Constant(0.5, v.dtype()) : Draw(v.shape(), v.dtype());
    return nd::Where(v >= 0, v, v * (share * (upper - lower) + lower));
  });
}

Var Uniform(const Shape& shape, DataType dtype, const Var& min, const Var& max, int64_t seed) {
  const Var draws = Draw(shape, dtype, seed);
  const Var low = nd::Item(min, draws.dtype());
  return nd::Cast(draws * (nd::Item(max, draws.dtype()) - low) + low, dtype);
}

Var Gaussian(const Shape& shape, double mean, double std, int64_t seed, DataType dtype) {
  return nd::Cast(Draw(shape, dtype, seed, /*normal=*/true) * std + mean, dtype);
}

Var Randint(const Shape& shape, int64_t low, int64_t high, DataType dtype) {
  PIR_REQUIRE(low < high, "low must be less than high, but they are ", low, " and ", high);
  const int64_t count = (Dim(high) - low).value();
  return nd::Cast(nd::Cast(Draw(shape, DataType::kFloat64) * count, DataType::kInt64) + low, dtype);
}

Var Randperm(int64_t n, DataType dtype) {
  return nd::Cast(std::get<1>(Topk(Draw({n}, DataType::kFloat64), n, -1, true)), dtype);
}

Var Bernoulli(const Var& x) { return nd::Cast(Draw(x.shape(), x.dtype()) < x, x.dtype()); }

Var Multinomial(const Var& x, const Dim& num_samples, bool replacement) {
  const Var weights = nd::Cast(x, DataType::kFloat64);
  if (!replacement) {
    // Each position waits an exponential time at the rate of its weight. The first to finish win.
    const Var speeds = weights / -nd::Log(Draw(x.shape(), weights.dtype()));
    return std::get<1>(Topk(speeds, num_samples, -1, true));
  }
  const Var bounds = Cumsum(weights, -1, false, false, false);
  const Var total = nd::Slice(bounds, -1, x.dim(-1) - 1, 1);
  Shape shape = x.shape();
  shape.back() = num_samples;
  return Searchsorted(bounds, (1 - Draw(shape, weights.dtype())) * total, false, false);
}

Var GumbelSoftmax(const Var& x, double temperature, bool hard, int64_t axis) {
  return nd::Widened(x, [&](const Var& v) {
    const Var noisy = v - nd::Log(-nd::Log(nd::Maximum(Draw(v.shape(), v.dtype()), 1e-5)));
    if (!hard) return Softmax(noisy / temperature, axis);
    const Var classes = nd::Iota(v.dim(axis), DataType::kInt64, axis, v.rank());
    return nd::Cast(nd::Equal(Argmax(noisy, axis, true, false, classes.dtype()), classes),
                    v.dtype());
  });
}

}  // namespace pir::pd
