// What the kernels on boxes share.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "paddle/kernels/cpu/simd.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/tensor.h"

namespace pir::cpu {

template <typename T>
struct Box {
  T left, top, right, bottom;

  // `pixel` is 1 where a box includes its last row and column, and otherwise 0.
  T Area(T pixel) const {
    return right < left || bottom < top ? 0 : (right - left + pixel) * (bottom - top + pixel);
  }
};

// Where the boxes of each image start in a list of `total`, and then where the last ones end.
inline Ints BoxOffsets(const Tensor& counts, int64_t total) {
  if (!counts) return {0, total};
  Ints offsets = {0};
  for (int64_t i = 0; i < counts.numel(); ++i) {
    const auto count = std::get<int64_t>(counts.At(i).value());
    PIR_REQUIRE(0 <= count && count <= total - offsets.back(), "image ", i, " cannot have ", count,
                " of the ", total, " boxes");
    offsets.push_back(offsets.back() + count);
  }
  PIR_REQUIRE(offsets.back() == total, "the counts of boxes add up to ", offsets.back(), ", not ",
              total);
  return offsets;
}

// The records as the rows of a matrix of T.
template <typename T, typename Record>
Tensor ToMatrix(const std::vector<Record>& records) {
  constexpr int64_t kRecordBytes = sizeof(Record);
  Tensor matrix = Tensor::Empty(DataTypeOf<T>, {std::ssize(records), kRecordBytes / sizeof(T)});
  std::ranges::copy(records, matrix.data<Record>());
  return matrix;
}

// Boxes, stored so that one can be compared with a vector of them at a time.
template <typename T>
class BoxList {
 public:
  explicit BoxList(T pixel) : pixel_(pixel) {}

  int64_t size() const { return size_; }

  void Add(const Box<T>& box) {
    const int64_t i = size_++ % kChunk;
    if (i == 0) chunks_.emplace_back();
    Chunk& chunk = chunks_.back();
    chunk.left[i] = box.left;
    chunk.top[i] = box.top;
    chunk.right[i] = box.right;
    chunk.bottom[i] = box.bottom;
    chunk.area[i] = box.Area(pixel_);
  }

  // Calls `visit(first, overlaps, count)` with the intersection over union of `box` and each run of
  // the list, until it returns true. Returns whether it did.
  template <typename Visit>
  bool Compare(const Box<T> box, const Visit& visit) const {
    const T area = box.Area(pixel_);
    return WithWidestVectors([&]<int>() PIR_INLINE {
      for (int64_t first = 0; first < size_; first += kChunk) {
        const Chunk& c = chunks_[first / kChunk];
        T overlaps[kChunk];
        for (int i = 0; i < kChunk; ++i) {
          const bool apart = (c.left[i] > box.right) | (c.right[i] < box.left) |
                             (c.top[i] > box.bottom) | (c.bottom[i] < box.top);
          const T width = Least(c.right[i], box.right) - Most(c.left[i], box.left) + pixel_;
          const T height = Least(c.bottom[i], box.bottom) - Most(c.top[i], box.top) + pixel_;
          const T shared = width * height;
          const T overlap = shared / (area + c.area[i] - shared);
          overlaps[i] = apart ? 0 : overlap;
        }
        if (visit(first, overlaps, std::min<int64_t>(kChunk, size_ - first))) return true;
      }
      return false;
    });
  }

  // Whether `box` overlaps one of the list in a way that satisfies `test`.
  template <typename Test>
  bool Any(const Box<T>& box, const Test& test) const {
    return Compare(box, [&](int64_t, const T* overlaps, int count) PIR_INLINE {
      int hits = 0;
      for (int i = 0; i < kChunk; ++i) hits |= (i < count) & test(overlaps[i]);
      return hits != 0;
    });
  }

 private:
  static constexpr int kChunk = 64;
  struct Chunk {
    T left[kChunk], top[kChunk], right[kChunk], bottom[kChunk], area[kChunk];
  };

  // By value, unlike those of the library, so that they vectorise.
  static T Least(T a, T b) { return b < a ? b : a; }
  static T Most(T a, T b) { return a < b ? b : a; }

  T pixel_;
  int64_t size_ = 0;
  std::vector<Chunk> chunks_;
};

// Greedy suppression, of boxes that are offered best first.
template <typename T>
class Survivors {
 public:
  Survivors(T pixel, T threshold, T eta) : kept_(pixel), threshold_(threshold), eta_(eta) {}

  // Two boxes of no area that touch have the overlap NaN, which suppresses.
  bool Offer(const Box<T>& box) {
    if (kept_.Any(box, [limit = threshold_](T overlap) { return !(overlap <= limit); }))
      return false;
    kept_.Add(box);
    if (eta_ < 1 && threshold_ > 0.5) threshold_ *= eta_;
    return true;
  }

 private:
  BoxList<T> kept_;
  T threshold_;
  T eta_;
};

// Hands out the positions of the scores above a threshold, best first. Callers mostly stop after a
// small share of them, so it sorts in batches, each found by one scan and larger than the last.
template <typename T>
class Ranking {
 public:
  Ranking(std::span<const T> scores, T threshold) : scores_(scores), threshold_(threshold) {}

  std::optional<int64_t> Next() {
    if (next_ == batch_.size() && !is_last_) Refill();
    if (next_ == batch_.size()) return std::nullopt;
    return batch_[next_++].position;
  }

 private:
  struct Entry {
    T score;
    int64_t position;

    bool operator<(const Entry& other) const {
      return score > other.score || (score == other.score && position < other.position);
    }
  };

  void Refill() {
    constexpr int64_t kStretch = 64;
    const Entry previous =
        batch_.empty() ? Entry{std::numeric_limits<T>::infinity(), -1} : batch_.back();
    const size_t wanted = batch_.empty() ? 1024 : 8 * batch_.size();
    batch_.clear();
    next_ = 0;
    T floor = threshold_;
    const auto trim = [&] {
      std::nth_element(batch_.begin(), batch_.begin() + wanted - 1, batch_.end());
      batch_.resize(wanted);
      floor = batch_.back().score;
    };
    for (int64_t begin = 0; begin < std::ssize(scores_); begin += kStretch) {
      const int64_t end = std::min<int64_t>(begin + kStretch, std::ssize(scores_));
      int any = 0;
      for (int64_t i = begin; i < end; ++i) any |= scores_[i] > floor;
      for (int64_t i = begin; any && i < end; ++i) {
        const Entry entry{scores_[i], i};
        if (entry.score > floor && previous < entry) batch_.push_back(entry);
      }
      if (batch_.size() >= 2 * wanted) trim();
    }
    is_last_ = batch_.size() < wanted;
    if (!is_last_) trim();
    std::sort(batch_.begin(), batch_.end());
  }

  std::span<const T> scores_;
  T threshold_;
  std::vector<Entry> batch_;
  size_t next_ = 0;
  bool is_last_ = false;
};

}  // namespace pir::cpu
