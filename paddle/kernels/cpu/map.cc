// Each function and dtype has one loop, over dense operands. An operand that broadcasts is first
// expanded, a block at a time, into a buffer that stays in L1.
#include <algorithm>
#include <array>
#include <utility>

#include "paddle/kernels/cpu/cast.h"
#include "paddle/kernels/cpu/primitives.h"
#include "paddle/kernels/cpu/scalar_math.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/runtime/allocator.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

constexpr int kMaxOperands = 3;
constexpr int64_t kBlockBytes = 4096;

using Operands = std::array<const void*, kMaxOperands>;
using DenseLoop = void (*)(const Operands& xs, void* out, int64_t count);

template <ScalarOp kOp>
struct Function;
#define PIR_FUNCTION(op, ...)                                 \
  template <>                                                 \
  struct Function<ScalarOp::k##op> {                          \
    static auto Apply(auto... xs) { return math::op(xs...); } \
  };
PIR_SCALAR_OPS(PIR_FUNCTION)
#undef PIR_FUNCTION

template <ScalarOp kOp, typename T>
void Apply(const Operands& xs, void* out, int64_t count) {
  using F = Function<kOp>;
  constexpr ScalarOpInfo kInfo = InfoOf(kOp);
  const auto* a = static_cast<const std::conditional_t<kOp == ScalarOp::kSelect, Bool, T>*>(xs[0]);
  const auto* b = static_cast<const T*>(xs[1]);
  const auto* c = static_cast<const T*>(xs[2]);
  const auto element = [=](int64_t i) {
    if constexpr (kInfo.operands == 1) return F::Apply(Load(a[i]));
    if constexpr (kInfo.operands == 2) return F::Apply(Load(a[i]), Load(b[i]));
    if constexpr (kInfo.operands == 3) return F::Apply(Load(a[i]), Load(b[i]), Load(c[i]));
  };
  using Result =
      std::conditional_t<kInfo.result == ScalarOpInfo::Result::kSame, T, decltype(element(0))>;
  for (int64_t i = 0; i < count; ++i) static_cast<Result*>(out)[i] = Result(element(i));
}

template <DataTypeSet kSet>
constexpr bool IsWideIn(DataType dtype) {
  return IsWide(dtype) && Contains(kSet, dtype);
}

template <ScalarOp kOp>
DenseLoop LoopOf(DataType dtype) {
  return Dispatch<IsWideIn<InfoOf(kOp).dtypes>>(
      dtype, []<typename T>() -> DenseLoop { return Apply<kOp, T>; });
}

constexpr DenseLoop (*kLoopOf[])(DataType) = {
#define PIR_ROW(op, ...) LoopOf<ScalarOp::k##op>,
    PIR_SCALAR_OPS(PIR_ROW)
#undef PIR_ROW
};

// Gives an operand's elements for successive blocks of the result.
class BlockReader {
 public:
  void Open(const Tensor& x, const Tensor& out) {
    x_ = &x;
    dense_ = x.numel() == out.numel();
    if (dense_) return;
    const Strides to = BroadcastStrides(out.shape());
    const Strides from = BroadcastStrides(x.shape());
    for (int i = 0; i < out.rank(); ++i) loop_.Nest({out.dim(i), {to[i], from[i]}});
  }

  const void* Read(int64_t begin, int64_t end) {
    if (dense_) return x_->data() + begin * SizeOf(x_->dtype());
    // No block is longer than the first, so a single element needs expanding only once.
    if (!std::exchange(filled_, x_->numel() == 1)) {
      CopyRange(loop_, begin, end, x_->dtype(), buffer_, x_->data());
    }
    return buffer_;
  }

 private:
  alignas(kAlignment) std::byte buffer_[kBlockBytes];
  StridedLoop loop_;
  const Tensor* x_;
  bool dense_;
  bool filled_ = false;
};

void MapWide(const Tensors& xs, ScalarOp fn, Tensor* out) {
  const DataType dtype = xs.back().dtype();
  const DenseLoop loop = kLoopOf[static_cast<int>(fn)](dtype);
  const int64_t block = kBlockBytes / SizeOf(dtype);
  ParallelRanges(out->numel(), kGrain, [&](int64_t first, int64_t last) {
    BlockReader readers[kMaxOperands];
    for (size_t i = 0; i < xs.size(); ++i) readers[i].Open(xs[i], *out);
    for (int64_t begin = first; begin < last; begin += block) {
      const int64_t end = std::min(begin + block, last);
      Operands operands = {};
      for (size_t i = 0; i < xs.size(); ++i) operands[i] = readers[i].Read(begin, end);
      loop(operands, out->data() + begin * SizeOf(out->dtype()), end - begin);
    }
  });
}

}  // namespace

void Map(const Tensors& xs, ScalarOp fn, Tensor* out) {
  PIR_CHECK(std::ssize(xs) == InfoOf(fn).operands);
  if (!IsHalf(xs.back().dtype())) return MapWide(xs, fn, out);
  Tensors wide(xs.size());
  std::ranges::transform(xs, wide.begin(), WidenHalf);
  ComputeWide(out, [&](Tensor* result) { MapWide(wide, fn, result); });
}

}  // namespace pir::cpu
