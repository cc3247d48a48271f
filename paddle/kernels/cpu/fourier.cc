#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>
#include <vector>

#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

// Eigen's time grows with the sum of a length's prime factors. Above this one, a convolution wins.
constexpr int64_t kLargestRadix = 61;

bool IsSmooth(int64_t n) {
  for (int64_t factor = 2; factor <= kLargestRadix; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n == 1;
}

// A transform of one length above 1. Bluestein's identity, jk = (j^2 + k^2 - (k - j)^2) / 2, turns
// an awkward length into a convolution with a chirp.
template <typename Real>
class Transform {
 public:
  using Complex = std::complex<Real>;

  explicit Transform(int64_t n) : n_(n) {
    if (IsSmooth(n)) return;
    padded_.resize(std::bit_ceil<uint64_t>(2 * n - 1));
    for (int64_t k = 0; k < n; ++k) {
      chirp_.emplace_back(std::polar(1.0, -std::numbers::pi * (k * k % (2 * n)) / n));
      padded_[k] = padded_[(padded_.size() - k) % padded_.size()] = std::conj(chirp_[k]);
    }
    fft_.fwd(filter_, padded_);
  }

  void operator()(const Complex* from, Complex* to) {
    if (chirp_.empty()) return fft_.fwd(to, from, n_);
    std::fill(padded_.begin() + n_, padded_.end(), Complex());
    for (int64_t k = 0; k < n_; ++k) padded_[k] = from[k] * chirp_[k];
    fft_.fwd(spectrum_, padded_);
    for (size_t k = 0; k < spectrum_.size(); ++k) spectrum_[k] *= filter_[k];
    fft_.inv(padded_, spectrum_);
    for (int64_t k = 0; k < n_; ++k) to[k] = padded_[k] * chirp_[k];
  }

 private:
  int64_t n_;
  Eigen::FFT<Real> fft_;
  std::vector<Complex> chirp_, filter_, padded_, spectrum_;
};

}  // namespace

void Fft(const Tensor& x, Tensor* out) {
  const int64_t n = x.rank() == 0 ? 1 : x.dim(-1);
  if (n == 1 || x.numel() == 0) {
    std::copy_n(x.data(), x.bytes(), out->data());
    return;
  }
  constexpr int64_t kLongest = int64_t{1} << 28;  // Eigen indexes the padded length with an int.
  PIR_REQUIRE(n <= kLongest, "a transform of ", n, " points is longer than ", kLongest);
  Dispatch<DataTypeSet::kComplex>(x.dtype(), [&]<typename T>() {
    ParallelRanges(x.numel() / n, GrainFor(n), [&](int64_t begin, int64_t end) {
      Transform<typename T::value_type> transform(n);
      for (int64_t row = begin; row < end; ++row) {
        transform(x.data<T>() + row * n, out->data<T>() + row * n);
      }
    });
  });
}

}  // namespace pir::cpu
