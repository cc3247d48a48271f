// Non-maximum suppression. Classes do not affect each other, so the candidates of all of them are
// taken in one order, best first, and the work stops as soon as an image has its fill.
#include <cmath>
#include <unordered_map>

#include "paddle/kernels/cpu/boxes.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

template <typename T>
struct Row {
  T label;
  T score;
  Box<T> box;
};

template <typename T>
struct Detection {
  Row<T> row;
  int32_t index;  // Of its box, among those of the whole batch.
};

template <typename T>
using Detections = std::vector<Detection<T>>;

// A negative limit is none.
int64_t Limit(int64_t limit) { return limit < 0 ? INT64_MAX : limit; }

struct Selection {
  double score_threshold;
  int64_t most_per_class;
  int64_t background;
};

// The candidates of one image, best first.
template <typename T>
class Candidates {
 public:
  // Each class has a row of `scores`. Box `i` of class `c` is number `first + i` of the batch, or
  // `(first + i) * classes + c` where each class has its own boxes.
  Candidates(const Tensor& boxes, std::span<const T> scores, int64_t classes, int64_t first,
             bool per_class, const Selection& selection)
      : boxes_(boxes.data<Box<T>>()),
        scores_(scores),
        ranking_(scores, static_cast<T>(selection.score_threshold)),
        first_(first),
        per_class_(per_class),
        quotas_(scores.empty() ? 0 : classes, Limit(selection.most_per_class)) {
    if (0 <= selection.background && selection.background < std::ssize(quotas_)) {
      quotas_[selection.background] = 0;
    }
  }

  std::optional<Detection<T>> Next() {
    const int64_t classes = std::ssize(quotas_);
    while (const std::optional<int64_t> position = ranking_.Next()) {
      const int64_t count = std::ssize(scores_) / classes;
      const int64_t label = *position / count;
      if (quotas_[label]-- <= 0) continue;
      const int64_t box = first_ + *position % count;
      const int64_t index = per_class_ ? box * classes + label : box;
      return {{{static_cast<T>(label), scores_[*position], boxes_[index]},
               static_cast<int32_t>(index)}};
    }
    return std::nullopt;
  }

 private:
  const Box<T>* boxes_;
  std::span<const T> scores_;
  Ranking<T> ranking_;
  int64_t first_;
  bool per_class_;
  Ints quotas_;
};

// Runs `choose` on the candidates of each image, and lists what it finds.
template <typename T, typename Choose>
void Detect(const Tensor& boxes, const Tensor& scores, const Tensor& rois_num,
            const Selection& selection, const Choose& choose, Tensor* out, Tensor* index,
            Tensor* counts) {
  const bool per_class = scores.rank() == 2;
  const int64_t classes = scores.dim(1);
  const Ints offsets = per_class ? BoxOffsets(rois_num, scores.dim(0)) : Ints();
  std::vector<Detections<T>> found(counts->numel());
  ParallelFor(counts->numel(), [&](int64_t image, int /*slot*/) {
    const int64_t count = per_class ? offsets[image + 1] - offsets[image] : scores.dim(2);
    const int64_t first = per_class ? offsets[image] : image * count;
    const std::span<const T> own = scores.span<T>().subspan(first * classes, count * classes);
    std::vector<T> transposed(per_class ? own.size() : 0);
    for (int64_t i = 0; i < count && !transposed.empty(); ++i) {
      for (int64_t c = 0; c < classes; ++c) transposed[c * count + i] = own[i * classes + c];
    }
    Candidates<T> candidates(boxes, per_class ? transposed : own, classes, first, per_class,
                             selection);
    found[image] = choose(candidates);
  });
  std::vector<Row<T>> rows;
  std::vector<int32_t> indices;
  for (size_t image = 0; image < found.size(); ++image) {
    counts->data<int32_t>()[image] = static_cast<int32_t>(found[image].size());
    for (const Detection<T>& detection : found[image]) {
      rows.push_back(detection.row);
      indices.push_back(detection.index);
    }
  }
  *out = ToMatrix<T>(rows);
  *index = ToMatrix<int32_t>(indices);
}

// Matrix NMS for one class: each better box lowers a score by how much it overlaps, less so if it
// is overlapped itself.
template <typename T>
class Decay {
 public:
  Decay(T pixel, std::optional<T> sigma) : boxes_(pixel), sigma_(sigma) {}

  // The factor for the score of the next best box.
  T Offer(const Box<T>& box) {
    T worst = 0;
    T least = sigma_ ? 0 : 1;  // The factor, or its logarithm.
    boxes_.Compare(box, [&](int64_t first, const T* overlaps, int count) PIR_INLINE {
      for (int i = 0; i < count; ++i) {
        const T overlap = overlaps[i];
        if (overlap == 0 && sigma_.value_or(0) >= 0) continue;
        const T own = worst_[first + i];
        worst = std::max(worst, overlap);
        least = std::min(
            least, sigma_ ? (own * own - overlap * overlap) * *sigma_ : (1 - overlap) / (1 - own));
      }
      return false;
    });
    boxes_.Add(box);
    worst_.push_back(worst);
    return sigma_ ? std::exp(least) : least;
  }

 private:
  BoxList<T> boxes_;
  std::vector<T> worst_;  // For each box, its largest overlap with a better one.
  std::optional<T> sigma_;
};

}  // namespace

void MulticlassNms(const Tensor& boxes, const Tensor& scores, const Tensor& rois_num,
                   double score_threshold, int64_t nms_top_k, int64_t keep_top_k,
                   double nms_threshold, bool normalized, double eta, int64_t background,
                   Tensor* out, Tensor* index, Tensor* counts) {
  Dispatch<DataTypeSet::kWideFloat>(boxes.dtype(), [&]<typename T>() {
    const auto choose = [&](Candidates<T>& candidates) {
      std::unordered_map<T, Survivors<T>> classes;
      Detections<T> kept;
      while (std::ssize(kept) < Limit(keep_top_k)) {
        const std::optional<Detection<T>> next = candidates.Next();
        if (!next) break;
        Survivors<T>& survivors =
            classes.try_emplace(next->row.label, !normalized, nms_threshold, eta).first->second;
        if (survivors.Offer(next->row.box)) kept.push_back(*next);
      }
      // Paddle lists a class by score, but by position where it has boxes of its own.
      std::ranges::sort(kept, {}, [&](const Detection<T>& detection) {
        const T rank = scores.rank() == 2 ? 0 : -detection.row.score;
        return std::tuple(detection.row.label, rank, detection.index);
      });
      return kept;
    };
    Detect<T>(boxes, scores, rois_num, {score_threshold, nms_top_k, background}, choose, out, index,
              counts);
  });
}

void MatrixNms(const Tensor& boxes, const Tensor& scores, double score_threshold, int64_t nms_top_k,
               int64_t keep_top_k, double post_threshold, bool use_gaussian, double sigma,
               int64_t background, bool normalized, Tensor* out, Tensor* index, Tensor* counts) {
  Dispatch<DataTypeSet::kWideFloat>(boxes.dtype(), [&]<typename T>() {
    const auto is_better = [](const Detection<T>& a, const Detection<T>& b) {
      return std::tuple(-a.row.score, a.row.label, a.index) <
             std::tuple(-b.row.score, b.row.label, b.index);
    };
    const auto choose = [&](Candidates<T>& candidates) {
      std::unordered_map<T, Decay<T>> classes;
      const std::optional<T> spread = use_gaussian ? std::optional<T>(sigma) : std::nullopt;
      Detections<T> kept;  // A heap, with the worst at the front.
      auto bar = static_cast<T>(post_threshold);
      while (std::optional<Detection<T>> next = candidates.Next()) {
        // Decay only moves a score towards 0, so nothing from here on can pass the bar.
        if (std::max<T>(next->row.score, 0) <= bar) break;
        Decay<T>& decay = classes.try_emplace(next->row.label, !normalized, spread).first->second;
        next->row.score *= decay.Offer(next->row.box);
        if (!(next->row.score > bar)) continue;
        kept.push_back(*next);
        std::ranges::push_heap(kept, is_better);
        if (std::ssize(kept) > Limit(keep_top_k)) {
          std::ranges::pop_heap(kept, is_better);
          bar = kept.back().row.score;
          kept.pop_back();
        }
      }
      std::ranges::sort_heap(kept, is_better);
      return kept;
    };
    Detect<T>(boxes, scores, Tensor(), {score_threshold, nms_top_k, background}, choose, out, index,
              counts);
  });
}

void Nms(const Tensor& boxes, double threshold, Tensor* out) {
  Ints kept;
  Dispatch<DataTypeSet::kWideFloat>(boxes.dtype(), [&]<typename T>() {
    BoxList<T> list(0);
    const auto limit = static_cast<T>(threshold);
    for (int64_t i = 0; i < boxes.dim(0); ++i) {
      const Box<T>& box = boxes.data<Box<T>>()[i];
      if (list.Any(box, [limit](T overlap) { return overlap > limit; })) continue;
      list.Add(box);
      kept.push_back(i);
    }
  });
  *out = ToMatrix<int64_t>(kept).Reshaped({std::ssize(kept)});
}

}  // namespace pir::cpu
