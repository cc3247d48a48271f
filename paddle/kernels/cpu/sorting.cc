// Kernels of paddle/dialect/prim/sorting.yaml.
#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

template <typename T>
using Key = std::conditional_t<sizeof(T) <= 4, int32_t, int64_t>;

// An integer that orders as the element does, with NaN last and the two zeros equal.
template <typename T>
Key<T> KeyOf(T element) {
  if constexpr (IsFloat(DataTypeOf<T>)) {
    using Float = ComputeType<T>;
    constexpr Key<T> kMax = std::numeric_limits<Key<T>>::max();
    constexpr Key<T> kInfinity = std::bit_cast<Key<T>>(std::numeric_limits<Float>::infinity());
    const Key<T> bits = std::bit_cast<Key<T>>(Load(element));
    const Key<T> magnitude = bits & kMax;
    return magnitude > kInfinity ? kMax : bits < 0 ? -magnitude : magnitude;
  } else {
    return Load(element);
  }
}

// Selects the best elements of rows. Candidates gather in a buffer, which is cut back to the best k
// whenever it fills. The worst of those is then the bar for the rest of the row, which soon rejects
// whole blocks with a few vector instructions.
template <typename T>
class Selector {
 public:
  Selector(int64_t k, bool largest) : k_(k), flip_(largest ? ~Key<T>{0} : 0) {}

  void Select(std::span<const T> row, T* values, int64_t* indices) {
    const int64_t size = std::ssize(row);
    const int64_t capacity = 2 * k_ + kBlock;
    entries_.clear();
    int64_t next = 0;
    for (; next < std::min(size, capacity); ++next) Add(Rank(row[next]), next);
    Key<T> bar = Cut();
    while (next < size) {
      const int64_t end = std::min(next + kBlock, size);
      if (end - next < kBlock || AnyBeats(&row[next], bar)) {
        for (; next < end; ++next) {
          if (Rank(row[next]) < bar) Add(Rank(row[next]), next);
        }
        if (std::ssize(entries_) >= capacity) bar = Cut();
      }
      next = end;
    }
    Cut();
    std::sort(entries_.begin(), entries_.end());
    for (int64_t i = 0; i < k_; ++i) {
      indices[i] = static_cast<uint32_t>(entries_[i]);
      values[i] = row[indices[i]];
    }
  }

 private:
  // A rank in the high bits and an index in the low 32, so that one comparison also breaks ties.
  using Entry = std::conditional_t<sizeof(Key<T>) == 4, int64_t, __int128_t>;
  static constexpr int64_t kBlock = 32;

  // Lower is better.
  Key<T> Rank(T element) const { return KeyOf(element) ^ flip_; }
  void Add(Key<T> rank, int64_t index) { entries_.push_back(Entry{rank} << 32 | index); }

  bool AnyBeats(const T* block, Key<T> bar) const {
    Key<T> any = 0;
    for (int64_t i = 0; i < kBlock; ++i) any |= Rank(block[i]) < bar ? -1 : 0;
    return any != 0;
  }

  // Keeps the best k and returns the rank of the worst, if there were more.
  Key<T> Cut() {
    if (std::ssize(entries_) > k_) {
      std::nth_element(entries_.begin(), entries_.begin() + k_ - 1, entries_.end());
      entries_.resize(k_);
    }
    return static_cast<Key<T>>(entries_.back() >> 32);
  }

  int64_t k_;
  Key<T> flip_;
  std::vector<Entry> entries_;
};

Tensor ToTensor(const Ints& values) {
  Tensor tensor = Tensor::Empty(DataType::kInt64, {std::ssize(values)});
  std::ranges::copy(values, tensor.data<int64_t>());
  return tensor;
}

}  // namespace

void TopK(const Tensor& x, int64_t k, bool largest, Tensor* values, Tensor* indices) {
  if (values->numel() == 0) return;
  const int64_t size = x.dim(-1);
  if (size > UINT32_MAX) Throw<Unimplemented>("rows of ", size, " elements are too long to sort");
  // Sorting the chosen costs about as much as this many simple operations each.
  constexpr int64_t kSortCost = 32;
  Dispatch<DataTypeSet::kOrdered>(x.dtype(), [&]<typename T>() {
    ParallelRanges(x.numel() / size, GrainFor(size + kSortCost * k), [&](int64_t row, int64_t end) {
      for (Selector<T> selector(k, largest); row < end; ++row) {
        selector.Select(x.span<const T>().subspan(row * size, size), values->data<T>() + row * k,
                        indices->data<int64_t>() + row * k);
      }
    });
  });
}

void SearchSorted(const Tensor& sorted, const Tensor& values, bool right, Tensor* out) {
  const int64_t size = sorted.dim(1);
  Dispatch<DataTypeSet::kOrdered>(sorted.dtype(), [&]<typename T>() {
    const int64_t grain = GrainFor(std::bit_width<uint64_t>(size));
    ParallelRanges(values.numel(), grain, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const T* row = sorted.data<T>() + i / values.dim(1) * size;
        const Key<T> key = KeyOf(values.data<T>()[i]);
        const auto is_before = [&](T item) {
          return right ? KeyOf(item) <= key : KeyOf(item) < key;
        };
        out->data<int64_t>()[i] = std::partition_point(row, row + size, is_before) - row;
      }
    });
  });
}

void GroupRows(const Tensor& x, bool consecutive, Tensor* firsts, Tensor* groups, Tensor* counts) {
  Ints keys(x.numel());
  Dispatch<DataTypeSet::kOrdered>(x.dtype(), [&]<typename T>() {
    std::ranges::transform(x.span<T>(), keys.begin(), KeyOf<T>);
  });
  const auto row = [&](int64_t i) { return std::span(keys).subspan(i * x.dim(1), x.dim(1)); };
  Ints order(x.dim(0));
  std::iota(order.begin(), order.end(), 0);
  const auto is_before = [&](int64_t i, int64_t j) {
    const auto [a, b] = std::ranges::mismatch(row(i), row(j));
    return a == row(i).end() ? i < j : *a < *b;
  };
  if (!consecutive) std::ranges::sort(order, is_before);

  Ints first_rows;
  Ints sizes;
  for (const int64_t i : order) {
    if (first_rows.empty() || !std::ranges::equal(row(first_rows.back()), row(i))) {
      first_rows.push_back(i);
      sizes.push_back(0);
    }
    ++sizes.back();
    groups->data<int64_t>()[i] = std::ssize(sizes) - 1;
  }
  *firsts = ToTensor(first_rows);
  *counts = ToTensor(sizes);
}

}  // namespace pir::cpu
