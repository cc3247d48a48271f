// Reduce and Pool. One thread folds each result, in an order that depends on the shapes alone.
#include <algorithm>
#include <limits>

#include "paddle/kernels/cpu/cast.h"
#include "paddle/kernels/cpu/primitives.h"
#include "paddle/kernels/cpu/scalar_math.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/kernels/cpu/windows.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

template <ScalarOp kOp, typename T>
struct Fold {
  using Element = T;
  // A float32 sum stops growing at 2^24 times its terms, so sums are kept in double precision.
  using Value =
      std::conditional_t<kOp == ScalarOp::kAdd && IsFloat(DataTypeOf<T>), double,
                         std::conditional_t<kOp == ScalarOp::kAdd && IsComplex(DataTypeOf<T>),
                                            std::complex<double>, ComputeType<T>>>;

  static Value Identity() {
    using Limits = std::numeric_limits<Value>;
    if constexpr (kOp == ScalarOp::kMax) {
      return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    } else if constexpr (kOp == ScalarOp::kMin) {
      return Limits::has_infinity ? Limits::infinity() : Limits::max();
    } else {
      return Value(kOp == ScalarOp::kMul ? 1 : 0);
    }
  }

  static Value Combine(Value a, Value b) {
    if constexpr (kOp == ScalarOp::kAdd) return math::Add(a, b);
    if constexpr (kOp == ScalarOp::kMul) return math::Mul(a, b);
    if constexpr (kOp == ScalarOp::kMax) return math::Max(a, b);
    if constexpr (kOp == ScalarOp::kMin) return math::Min(a, b);
  }
};

// Folds that advance side by side, which is what vectorises.
template <typename F>
class Lanes {
 public:
  using T = typename F::Element;
  using Value = typename F::Value;
  static constexpr int64_t kMax = 256;

  Lanes(int64_t count, Value start) : count_(count) { std::fill_n(values_, count, start); }

  // Gives each of the first `count` lanes one more element.
  void Feed(const T* x, int64_t step, int64_t count) {
    for (int64_t i = 0; i < count; ++i) values_[i] = F::Combine(values_[i], Load(x[i * step]));
  }
  void Feed(const T* x, int64_t step) { Feed(x, step, count_); }

  void Store(T* out) const { std::transform(values_, values_ + count_, out, Convert<T, Value>); }

  T Total() {
    for (int64_t half = count_ / 2; half > 0; half /= 2) {
      for (int64_t i = 0; i < half; ++i) values_[i] = F::Combine(values_[i], values_[half + i]);
    }
    return Convert<T>(values_[0]);
  }

 private:
  union {  // Only those in use are initialised.
    Value values_[kMax];
  };
  int64_t count_;
};

// `kept` steps through the result and `x`; `folded` steps through `x`.
template <typename F, typename T>
void ReduceAs(const StridedLoop& kept, const StridedLoop& folded, const T* x, T* out) {
  constexpr int64_t kRowLanes = 32;  // A power of two, as Total needs.
  const int64_t kept_step = kept.inner().strides[1];
  const int64_t folded_step = folded.inner().strides[0];

  // Long dense rows: the lanes share one result.
  const auto along_rows = [&](const Offsets& at, int64_t results) {
    for (int64_t r = 0; r < results; ++r) {
      Lanes<F> lanes(kRowLanes, F::Identity());
      folded.ForEachRun(0, folded.size(), [&](const Offsets& run, int64_t count) {
        const T* row = x + at[1] + r * kept_step + run[0];
        for (int64_t i = 0; i < count; i += kRowLanes) {
          lanes.Feed(row + i, 1, std::min(kRowLanes, count - i));
        }
      });
      out[at[0] + r] = lanes.Total();
    }
  };
  // Anything else: each lane is a result.
  const auto across_rows = [&](const Offsets& at, int64_t results) {
    for (int64_t r = 0; r < results; r += Lanes<F>::kMax) {
      Lanes<F> lanes(std::min(Lanes<F>::kMax, results - r), F::Identity());
      folded.ForEachRun(0, folded.size(), [&](const Offsets& run, int64_t count) {
        const T* first = x + at[1] + r * kept_step + run[0];
        for (int64_t i = 0; i < count; ++i) lanes.Feed(first + i * folded_step, kept_step);
      });
      lanes.Store(out + at[0] + r);
    }
  };

  const bool along = folded_step == 1 && folded.inner().extent >= kRowLanes;
  using Run = FunctionRef<void(const Offsets&, int64_t)>;
  const Run run = along ? Run(along_rows) : Run(across_rows);
  ParallelRanges(kept.size(), std::max(GrainFor(folded.size()), along ? 1 : kRowLanes),
                 [&](int64_t begin, int64_t end) { kept.ForEachRun(begin, end, run); });
}

template <typename F, typename T>
void PoolAs(const Windows& windows, int64_t channels, T start, const T* x, T* out) {
  const int64_t grain = GrainFor(windows.max_taps() * channels);
  ParallelRanges(windows.count(), grain, [&](int64_t begin, int64_t end) {
    for (int64_t pixel = begin; pixel < end; ++pixel) {
      for (int64_t c = 0; c < channels; c += Lanes<F>::kMax) {
        Lanes<F> lanes(std::min(Lanes<F>::kMax, channels - c), start);
        windows.ForEachTap(pixel,
                           [&](int64_t, int64_t at) { lanes.Feed(x + at * channels + c, 1); });
        lanes.Store(out + pixel * channels + c);
      }
    }
  });
}

}  // namespace

void Reduce(const Tensor& x, ScalarOp fn, const Ints& axes, Tensor* out) {
  if (IsHalf(x.dtype())) {
    return ComputeWide(out, [&](Tensor* wide) { Reduce(WidenHalf(x), fn, axes, wide); });
  }
  const Strides from = BroadcastStrides(x.shape());
  const Strides to = BroadcastStrides(out->shape());
  StridedLoop kept, folded;
  for (int i = 0; i < x.rank(); ++i) {
    if (std::ranges::binary_search(axes, i)) {
      folded.Nest({x.dim(i), {from[i]}});
    } else {
      kept.Nest({x.dim(i), {to[i], from[i]}});
    }
  }
  Dispatch<IsWide>(x.dtype(), [&]<typename T>() {
    const auto reduce = [&]<typename F>(F) {
      ReduceAs<F>(kept, folded, x.data<T>(), out->data<T>());
    };
    if (fn == ScalarOp::kAdd) return reduce(Fold<ScalarOp::kAdd, T>());
    if (fn == ScalarOp::kMul) return reduce(Fold<ScalarOp::kMul, T>());
    if constexpr (!IsComplex(DataTypeOf<T>)) {
      if (fn == ScalarOp::kMax) return reduce(Fold<ScalarOp::kMax, T>());
      if (fn == ScalarOp::kMin) return reduce(Fold<ScalarOp::kMin, T>());
    }
    Throw("cannot reduce ", x.dtype(), " with ", InfoOf(fn).name);
  });
}

void Pool(const Tensor& x, ScalarOp fn, const Ints& window, const Ints& strides, const Ints& pads,
          Tensor* out) {
  PIR_REQUIRE(fn == ScalarOp::kAdd || fn == ScalarOp::kMax, "cannot pool with ", InfoOf(fn).name);
  if (out->numel() == 0) return;
  const Windows windows(x, *out, window, strides, {1, 1}, pads);
  const Tensor image = WidenHalf(x);
  ComputeWide(out, [&](Tensor* wide) {
    Dispatch<IsWideFloat>(image.dtype(), [&]<typename T>() {
      const auto pool = [&]<typename F>(F, T start) {
        PoolAs<F>(windows, x.dim(3), start, image.data<T>(), wide->data<T>());
      };
      if (fn == ScalarOp::kAdd) return pool(Fold<ScalarOp::kAdd, T>(), 0);
      // The lowest float32 would round to a 16-bit infinity.
      const T lowest = x.dtype() == DataType::kFloat16    ? -0x1.ffcp15f
                       : x.dtype() == DataType::kBFloat16 ? -0x1.fep127f
                                                          : std::numeric_limits<T>::lowest();
      pool(Fold<ScalarOp::kMax, T>(), lowest);
    });
  });
}

}  // namespace pir::cpu
