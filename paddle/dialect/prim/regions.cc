#include "paddle/dialect/prim/regions.h"

#include "paddle/dialect/nd/boxes.h"
#include "paddle/dialect/nd/image.h"

namespace pir::prim {

Meta MaxOfRegionsInferMeta(const Var& x, const Var& boxes, const Var& counts, const Ints& bins,
                           double /*scale*/) {
  RequireRank(x, 4, "the image");
  nd::RequireBoxes(boxes, 2, "the boxes");
  nd::RequireSizes(bins, 2, 1, "the pooled size");
  PIR_REQUIRE(boxes.dtype() == x.dtype(), x, " and the boxes ", boxes, " differ in dtype");
  RequireEqual(nd::ImageCount(counts), x.dim(0), "boxes_num must have a count for each of the ",
               x.dim(0), " images");
  return {x.dtype(), {boxes.dim(0), bins[0], bins[1], x.dim(3)}};
}

Meta SampleRegionsInferMeta(const Var& x, const Var& boxes, const Var& counts, const Ints& bins,
                            double scale, int64_t ratio, bool /*aligned*/) {
  constexpr int64_t kMaxRatio = 1024;  // Real models use 2.
  PIR_REQUIRE(ratio <= kMaxRatio, "sampling_ratio ", ratio, " is above the limit of ", kMaxRatio);
  return MaxOfRegionsInferMeta(x, boxes, counts, bins, scale);
}

Meta MeanOfRegionsInferMeta(const Var& x, const Var& boxes, const Var& counts, const Ints& bins,
                            double scale) {
  Meta meta = MaxOfRegionsInferMeta(x, boxes, counts, bins, scale);
  meta.shape[3] = FloorDiv(x.dim(3), bins[0] * bins[1]);
  return meta;
}

std::tuple<Meta, Meta, Meta> ProposalsInferMeta(const Var& scores, const Var& deltas,
                                                const Var& image_sizes, const Var& anchors,
                                                const Var& variances, int64_t, int64_t, double,
                                                double, double, bool) {
  RequireRank(scores, 4, "scores");
  const Dim& images = scores.dim(0);
  const Dim coordinates = 4 * scores.dim(1) * scores.dim(2) * scores.dim(3);
  const auto require = [&](const Var& x, const Dim& count, std::string_view name) {
    PIR_REQUIRE(x.dtype() == scores.dtype(), name, " and scores differ in dtype");
    RequireEqual(x.numel(), count, name, " must have ", count, " elements, but is ", x);
  };
  require(deltas, images * coordinates, "bbox_deltas");
  require(anchors, coordinates, "anchors");
  require(variances, coordinates, "variances");
  RequireRank(image_sizes, 2, "im_shape");
  RequireAtLeast(image_sizes.dim(1), 2, "im_shape must hold heights and widths");
  require(image_sizes, images * image_sizes.dim(1), "im_shape");
  const Dim found = UnknownExtent();
  return {{scores.dtype(), {found, 4}}, {scores.dtype(), {found, 1}}, {DataType::kInt32, {images}}};
}

}  // namespace pir::prim
