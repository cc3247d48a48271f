#include "paddle/kernels/cpu/scalar_math.h"

#include <limits>
#include <numbers>

namespace pir::cpu::math {

using std::numbers::pi;
using Limits = std::numeric_limits<double>;

double Erfinv(double x) {
  const double a = std::abs(x);
  if (!(a < 1)) return x * Limits::infinity();  // Outside [-1, 1] too, as in Paddle.
  // Winitzki's approximation is good to 2e-3, and each of Halley's steps triples the digits.
  constexpr double kShape = 0.147;
  const double log = std::log1p(-a) + std::log1p(a);
  const double t = 2 / (pi * kShape) + log / 2;
  double y = a < 1e-3 ? a : std::sqrt(std::sqrt(t * t - log / kShape) - t);
  for (int i = 0; i < 3; ++i) {
    const double residual = a < 0.5 ? std::erf(y) - a : (1 - a) - std::erfc(y);
    y -= residual / (2 * std::numbers::inv_sqrtpi * std::exp(-y * y) + y * residual);
  }
  return std::copysign(y, x);
}

double Lgamma(double x) {
  int sign;  // std::lgamma would write it to a global.
  return lgamma_r(x, &sign);
}

double Digamma(double x) {
  if (x < 0) {
    const double fraction = x - std::round(x);
    return fraction == 0 ? Limits::quiet_NaN() : Digamma(1 - x) - pi / std::tan(pi * fraction);
  }
  double sum = 0;
  for (; x < 12; ++x) sum -= 1 / x;
  // The asymptotic series, whose coefficients are the Bernoulli numbers B(2k) / 2k, from k = 6
  // down.
  double series = 0;
  for (double c : {-691.0 / 32760, 1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12}) {
    series = (series + c) / (x * x);
  }
  return sum + std::log(x) - 0.5 / x - series;
}

}  // namespace pir::cpu::math
