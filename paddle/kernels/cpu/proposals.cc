// The first stage of a two-stage detector: proposing boxes, and dealing them out to a pyramid.
#include <cmath>

#include "paddle/kernels/cpu/boxes.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

// Moves and stretches the span [low, high] of an anchor, and cuts it to an image of this extent.
template <typename T>
void DecodeSpan(T shift, T stretch, T extent, T pixel, T& low, T& high) {
  const auto most = static_cast<T>(std::log(1000.0 / 16));  // As in Paddle.
  const T size = high - low + pixel;
  const T centre = shift * size + (low + size / 2);
  const T half = std::exp(std::min(stretch, most)) * size / 2;
  low = std::max<T>(std::min(centre - half, extent - pixel), 0);
  high = std::max<T>(std::min(centre + half - pixel, extent - pixel), 0);
}

template <typename T>
struct Proposed {
  std::vector<Box<T>> boxes;
  std::vector<T> scores;
};

}  // namespace

void Proposals(const Tensor& scores, const Tensor& deltas, const Tensor& image_sizes,
               const Tensor& anchors, const Tensor& variances, int64_t most_tried,
               int64_t most_kept, double threshold, double min_size, double eta, bool in_pixels,
               Tensor* boxes, Tensor* box_scores, Tensor* counts) {
  const int64_t count = anchors.numel() / 4;
  const bool suppresses = threshold > 0;
  if (most_tried <= 0) most_tried = count;
  if (most_kept <= 0 || !suppresses) most_kept = count;
  Dispatch<DataTypeSet::kWideFloat>(scores.dtype(), [&]<typename T>() {
    const T pixel = in_pixels;
    std::vector<Proposed<T>> images(scores.dim(0));
    ParallelFor(scores.dim(0), [&](int64_t image, int /*slot*/) {
      const T height = image_sizes.data<T>()[image * image_sizes.dim(1)];
      const T width = image_sizes.data<T>()[image * image_sizes.dim(1) + 1];
      const auto is_usable = [&](T low, T high, T extent) {
        const T size = high - low + pixel;
        return size >= std::max<T>(min_size, 1) && (!in_pixels || low + size / 2 <= extent);
      };
      const std::span<const T> own = scores.span<T>().subspan(image * count, count);
      Ranking<T> ranking(own, -std::numeric_limits<T>::infinity());
      Survivors<T> survivors(pixel, threshold, eta);
      Proposed<T>& kept = images[image];
      for (int64_t tried = 0; tried < most_tried && std::ssize(kept.boxes) < most_kept; ++tried) {
        const std::optional<int64_t> i = ranking.Next();
        if (!i) break;
        const T* delta = deltas.data<T>() + (image * count + *i) * 4;
        const T* spread = variances.data<T>() + *i * 4;
        Box<T> box = anchors.data<Box<T>>()[*i];
        DecodeSpan(spread[0] * delta[0], spread[2] * delta[2], width, pixel, box.left, box.right);
        DecodeSpan(spread[1] * delta[1], spread[3] * delta[3], height, pixel, box.top, box.bottom);
        if (!is_usable(box.left, box.right, width) || !is_usable(box.top, box.bottom, height))
          continue;
        if (suppresses && !survivors.Offer(box)) continue;
        kept.boxes.push_back(box);
        kept.scores.push_back(own[*i]);
      }
      if (kept.boxes.empty()) kept = {{Box<T>{}}, {0}};  // Paddle leaves no image without a box.
    });
    Proposed<T> all;
    for (size_t image = 0; image < images.size(); ++image) {
      const Proposed<T>& kept = images[image];
      counts->data<int32_t>()[image] = static_cast<int32_t>(kept.boxes.size());
      all.boxes.insert(all.boxes.end(), kept.boxes.begin(), kept.boxes.end());
      all.scores.insert(all.scores.end(), kept.scores.begin(), kept.scores.end());
    }
    *boxes = ToMatrix<T>(all.boxes);
    *box_scores = ToMatrix<T>(all.scores);
  });
}

void DistributeFpnProposals(const Tensor& boxes, const Tensor& rois_num, int64_t min_level,
                            int64_t max_level, int64_t refer_level, int64_t refer_scale,
                            bool in_pixels, Tensors* level_boxes, Tensors* level_counts,
                            Tensor* restore_index) {
  const Ints offsets = BoxOffsets(rois_num, boxes.dim(0));
  for (const Tensor& counts : *level_counts) std::ranges::fill(counts.span<int32_t>(), 0);
  Dispatch<DataTypeSet::kWideFloat>(boxes.dtype(), [&]<typename T>() {
    const Box<T>* all = boxes.data<Box<T>>();
    std::vector<Ints> members(level_boxes->size());
    for (size_t image = 0; image + 1 < offsets.size(); ++image) {
      for (int64_t i = offsets[image]; i < offsets[image + 1]; ++i) {
        const T scale = std::sqrt(all[i].Area(in_pixels)) / refer_scale;
        const auto ideal = Convert<int64_t>(std::floor(std::log2(scale + T(1e-6)) + refer_level));
        const int64_t level = std::clamp(ideal, min_level, max_level) - min_level;
        members[level].push_back(i);
        ++(*level_counts)[level].data<int32_t>()[image];
      }
    }
    int32_t position = 0;
    for (size_t level = 0; level < members.size(); ++level) {
      std::vector<Box<T>> own;
      for (const int64_t i : members[level]) {
        own.push_back(all[i]);
        restore_index->data<int32_t>()[i] = position++;
      }
      (*level_boxes)[level] = ToMatrix<T>(own);
    }
  });
}

}  // namespace pir::cpu
