#include "paddle/gpu/ordering.h"

#include <algorithm>

#include "paddle/gpu/launch_program.h"
#include "paddle/gpu/ordering_kernels.h"
#include "paddle/gpu/stream.h"

namespace pir::gpu {
namespace {

int64_t Word(int64_t number) { return number; }
int64_t Word(const Tensor& tensor) { return reinterpret_cast<intptr_t>(tensor.data()); }

template <typename... Arguments>
void Call(const std::string& kernel, int64_t blocks, int threads, const Arguments&... arguments) {
  PIR_REQUIRE(blocks <= kMaxElements, "the tensor is too large for ", kernel, " on the GPU");
  const Stream& stream = Stream::Current();
  stream.queue().Launch(stream.device().ordering().Find(kernel.c_str()), blocks, threads,
                        std::array{Word(arguments)...});
}

// With a thread for each of `count` items, which is the first argument.
template <typename... Arguments>
void CallForEach(const char* kernel, int64_t count, const Arguments&... arguments) {
  Call(kernel, CeilDiv(count, kOrderingThreads).value(), kOrderingThreads, count, arguments...);
}

// For each row, `count` sorted runs of its best `width` keys, and where those came from.
struct Runs {
  Runs(int64_t rows, int64_t runs, int64_t size)
      : count(runs),
        width(size),
        keys(Stream::Current().arena().Empty(DataType::kInt64, {rows, runs, size})),
        positions(Stream::Current().arena().Empty(DataType::kInt32, {rows, runs, size})) {}

  int64_t count;
  int64_t width;
  Tensor keys;
  Tensor positions;
};

}  // namespace

// Tiles are sorted, and then merged in pairs. No run needs more than its best k.
Tensors TopK(const Tensor& x, int64_t k, bool largest) {
  Ints shape = x.shape();
  shape.back() = k;
  Arena& arena = Stream::Current().arena();
  const Tensor values = arena.Empty(x.dtype(), shape);
  const Tensor indices = arena.Empty(DataType::kInt64, shape);
  if (values.numel() == 0) return {values, indices};

  const int64_t length = x.dim(-1);
  PIR_REQUIRE(length <= kMaxElements, "rows of ", length, " are too long to sort on the GPU");
  const int64_t rows = x.numel() / length;
  const bool is_short = length <= 4 * kShortTile.threads * kShortTile.items;
  const auto [threads, items] = is_short ? kShortTile : kLongTile;
  const int64_t tile = int64_t{threads} * items;
  const auto bytes = static_cast<int64_t>(SizeOf(x.dtype()));
  Runs runs(rows, CeilDiv(length, tile).value(), std::min(k, tile));
  Call(is_short ? "sort_short_tiles" : "sort_long_tiles", rows * runs.count, threads, x,
       static_cast<int64_t>(x.dtype()), length, largest, runs.count, runs.width, runs.keys,
       runs.positions);
  while (runs.count > 1) {
    const Runs merged(rows, (runs.count + 1) / 2, std::min(k, 2 * runs.width));
    CallForEach("merge_runs", rows * merged.count * 2 * runs.width, runs.count, runs.width,
                runs.keys, runs.positions, merged.width, merged.keys, merged.positions);
    runs = merged;
  }
  CallForEach("take_best", values.numel(), x, bytes, length, k, runs.positions, values, indices);
  return {values, indices};
}

Tensor Scan(const Tensor& x, ScalarOp fn, int64_t axis) {
  Tensor out = Stream::Current().arena().Empty(x.dtype(), x.shape());
  if (x.numel() == 0) return out;
  const int64_t length = x.dim(static_cast<int>(axis));
  const int64_t stride = RowMajorStrides(ToShape(x.shape()))[axis].value();
  Call(StrCat("scan_", x.dtype()), x.numel() / length, kOrderingThreads, x,
       static_cast<int64_t>(fn), length, stride, out);
  return out;
}

}  // namespace pir::gpu
