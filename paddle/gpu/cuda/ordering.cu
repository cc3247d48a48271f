// The kernels of ordering.cc, on CUB's block-wide algorithms. They are built to PTX and launched
// through the driver like generated ones, so nothing links CUDA's runtime.
#include <cstdint>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>

#include "paddle/gpu/ordering_kernels.h"

namespace pir::gpu {
namespace {

using Key = uint64_t;
constexpr Key kLast = ~Key{0};

// An unsigned integer of the same width that orders as the element does, with NaN last and the two
// zeros equal. `infinity` is its bits in a float type, and 0 for integers.
template <typename Bits>
__device__ Bits Ordered(Bits bits, Bits infinity) {
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  if (infinity == 0) return bits ^ kSign;
  const Bits magnitude = bits & ~kSign;
  return magnitude > infinity ? ~Bits{0}
         : bits == magnitude  ? kSign + magnitude
                              : kSign - magnitude;
}

// The sort is stable, and so the padding of a row's last tile comes after all that is real.
template <int kThreads, int kItems>
__device__ void SortTiles(const void* x, DataType dtype, int64_t length, bool largest,
                          uint32_t tiles, int64_t width, Key* keys_out, uint32_t* positions_out) {
  using Sort = cub::BlockRadixSort<Key, kThreads, kItems, uint32_t>;
  __shared__ typename Sort::TempStorage storage;
  const bool is_wide = dtype == DataType::kInt64 || dtype == DataType::kFloat64;
  const int64_t row = blockIdx.x / tiles * length;
  Key keys[kItems];
  uint32_t positions[kItems];
  for (int i = 0; i < kItems; ++i) {
    const uint32_t at = positions[i] = (blockIdx.x % tiles * kThreads + threadIdx.x) * kItems + i;
    keys[i] = kLast;
    if (at >= length) continue;
    keys[i] = is_wide ? Ordered<uint64_t>(static_cast<const uint64_t*>(x)[row + at],
                                          dtype == DataType::kFloat64 ? 0x7ffULL << 52 : 0)
                      : Ordered<uint32_t>(static_cast<const uint32_t*>(x)[row + at],
                                          dtype == DataType::kFloat32 ? 0xffU << 23 : 0);
    if (largest) keys[i] = ~keys[i];
    if (!is_wide) keys[i] &= UINT32_MAX;
  }
  Sort(storage).Sort(keys, positions, 0, is_wide ? 64 : 32);
  for (int i = 0; i < kItems; ++i) {
    const int64_t rank = threadIdx.x * kItems + i;
    if (rank >= width) break;
    keys_out[blockIdx.x * width + rank] = keys[i];
    positions_out[blockIdx.x * width + rank] = positions[i];
  }
}

__device__ int64_t Item() { return int64_t{blockIdx.x} * kOrderingThreads + threadIdx.x; }

template <typename T>
struct Fold {
  // Max and min give NaN if either is.
  __device__ T operator()(T a, T b) const {
    if (fn == ScalarOp::kAdd) return a + b;
    if (fn == ScalarOp::kMul) return a * b;
    return a != a || (fn == ScalarOp::kMax ? a > b : a < b) ? a : b;
  }

  ScalarOp fn;
};

// A block goes along one line, a stretch at a time.
template <typename T>
__device__ void ScanLine(const T* x, int64_t fn, int64_t length, int64_t stride, T* out) {
  using Scan = cub::BlockScan<T, kOrderingThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  const Fold<T> fold{static_cast<ScalarOp>(fn)};
  const int64_t first = blockIdx.x / stride * stride * length + blockIdx.x % stride;
  T carry{};
  for (int64_t start = 0; start < length; start += kOrderingThreads) {
    const int64_t at = start + threadIdx.x;
    T value = at < length ? x[first + at * stride] : T{};
    T total;
    Scan(storage).InclusiveScan(value, value, fold, total);
    if (at < length) out[first + at * stride] = start > 0 ? fold(carry, value) : value;
    carry = start > 0 ? fold(carry, total) : total;
    __syncthreads();
  }
}

}  // namespace

#define PIR_SORT_KERNEL(name, tile)                                                            \
  extern "C" __global__ void __launch_bounds__(tile.threads)                                   \
      name(const void* x, int64_t dtype, int64_t length, int64_t largest, int64_t tiles,       \
           int64_t width, Key* keys, uint32_t* positions) {                                    \
    SortTiles<tile.threads, tile.items>(x, static_cast<DataType>(dtype), length, largest != 0, \
                                        tiles, width, keys, positions);                        \
  }
PIR_SORT_KERNEL(sort_short_tiles, kShortTile)
PIR_SORT_KERNEL(sort_long_tiles, kLongTile)

// Each element of a pair of runs finds its place by counting those of the other run that precede
// it. Ties go to the left run. A row's last run may have only padding for a partner.
extern "C" __global__ void merge_runs(int64_t count, int64_t runs, int64_t width, const Key* keys,
                                      const uint32_t* positions, int64_t merged_width,
                                      Key* merged_keys, uint32_t* merged_positions) {
  if (Item() >= count) return;
  const int64_t pairs = (runs + 1) / 2;
  const int64_t pair = Item() / (2 * width);
  const bool is_right = Item() / width % 2 != 0;
  const bool has_right = pair % pairs * 2 + 1 < runs;
  const int64_t left = (pair / pairs * runs + pair % pairs * 2) * width;
  const int64_t own = left + (is_right ? width : 0) + Item() % width;
  const bool is_padding = is_right && !has_right;
  const Key key = is_padding ? kLast : keys[own];
  const Key* other = keys + left + (is_right ? 0 : width);
  int64_t low = 0;
  for (int64_t high = is_right || has_right ? width : 0; low < high;) {
    const int64_t middle = (low + high) / 2;
    if (is_right ? other[middle] <= key : other[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const int64_t rank = Item() % width + low;
  if (rank >= merged_width) return;
  merged_keys[pair * merged_width + rank] = key;
  merged_positions[pair * merged_width + rank] = is_padding ? UINT32_MAX : positions[own];
}

extern "C" __global__ void take_best(int64_t count, const void* x, int64_t bytes, int64_t length,
                                     int64_t k, const uint32_t* positions, void* values,
                                     int64_t* indices) {
  if (Item() >= count) return;
  const int64_t from = Item() / k * length + (indices[Item()] = positions[Item()]);
  if (bytes == sizeof(uint32_t)) {
    static_cast<uint32_t*>(values)[Item()] = static_cast<const uint32_t*>(x)[from];
  } else {
    static_cast<uint64_t*>(values)[Item()] = static_cast<const uint64_t*>(x)[from];
  }
}

#define PIR_SCAN_KERNEL(name, T)                                                          \
  extern "C" __global__ void name(const T* x, int64_t fn, int64_t length, int64_t stride, \
                                  T* out) {                                               \
    ScanLine(x, fn, length, stride, out);                                                 \
  }
PIR_SCAN_KERNEL(scan_int32, int32_t)
PIR_SCAN_KERNEL(scan_int64, int64_t)
PIR_SCAN_KERNEL(scan_float32, float)
PIR_SCAN_KERNEL(scan_float64, double)

}  // namespace pir::gpu
