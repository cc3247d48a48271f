#include "paddle/dialect/pd_op/detection.h"

#include "paddle/dialect/nd/boxes.h"
#include "paddle/dialect/nd/image.h"
#include "paddle/dialect/prim/regions.h"

namespace pir::pd {
namespace {

constexpr DataType kCount = DataType::kInt32;

// Real pyramids have about five.
constexpr int64_t kMaxLevels = 64;

std::tuple<Meta, Meta, Meta> DetectionMetas(const Var& boxes, const Var& scores,
                                            const Var& rois_num) {
  nd::RequireBoxes(boxes, 3, "bboxes");
  PIR_REQUIRE((scores.rank() == 2 || scores.rank() == 3) && scores.dtype() == boxes.dtype(),
              "the scores ", scores, " do not suit the boxes ", boxes);
  RequireEqual(scores.dim(0), boxes.dim(0), "the scores ", scores, " do not suit the boxes ",
               boxes);
  RequireEqual(scores.dim(-1), boxes.dim(1), "the scores ", scores, " do not suit the boxes ",
               boxes);
  const Dim images = scores.rank() == 3 ? scores.dim(0) : nd::ImageCount(rois_num);
  const Dim found = UnknownExtent();
  return {{boxes.dtype(), {found, 6}}, {kCount, {found, 1}}, {kCount, {images}}};
}

// Applies `pool` to the image, channels-last, and to the boxes in the image's dtype.
template <typename Pool>
Var PoolRegions(const Var& x, const Var& boxes, const Pool& pool) {
  const Var image = nd::ToChannelsLast(nd::Widen(x), "NCHW");
  const Var pooled = pool(image, nd::Cast(boxes, image.dtype()));
  return nd::Cast(nd::FromChannelsLast(pooled, "NCHW"), x.dtype());
}

}  // namespace

std::tuple<Meta, Meta, Meta> MulticlassNms3InferMeta(const Var& bboxes, const Var& scores,
                                                     const Var& rois_num, double, int64_t, int64_t,
                                                     double, bool, double, int64_t) {
  return DetectionMetas(bboxes, scores, rois_num);
}

Var MulticlassNms(const Var& bboxes, const Var& scores, double score_threshold, int64_t nms_top_k,
                  int64_t keep_top_k, double nms_threshold, double nms_eta, bool normalized,
                  int64_t background_label) {
  const Var out =
      std::get<0>(MulticlassNms3(bboxes, scores, Var(), score_threshold, nms_top_k, keep_top_k,
                                 nms_threshold, normalized, nms_eta, background_label));
  const Dim none = 1 - Min(out.dim(0), 1);
  return nd::Reshape(nd::Pad(nd::Reshape(out, {out.numel()}), 0, 0, none, -1),
                     {Max(out.dim(0), 1), 6 - 5 * none});
}

std::tuple<Meta, Meta, Meta> MatrixNmsInferMeta(const Var& bboxes, const Var& scores, double,
                                                int64_t, int64_t, double, bool, double, int64_t,
                                                bool) {
  RequireRank(scores, 3, "scores");
  return DetectionMetas(bboxes, scores, Var());
}

Meta NmsInferMeta(const Var& x, double /*threshold*/) {
  nd::RequireBoxes(x, 2, "the boxes");
  return {DataType::kInt64, {UnknownExtent()}};
}

std::tuple<Var, Var, Var> GenerateProposals(const Var& scores, const Var& bbox_deltas,
                                            const Var& im_shape, const Var& anchors,
                                            const Var& variances, int64_t pre_nms_top_n,
                                            int64_t post_nms_top_n, double nms_thresh,
                                            double min_size, double eta, bool pixel_offset) {
  const auto real = [&](const Var& x) { return nd::Cast(x, scores.dtype()); };
  return prim::Proposals(nd::ToChannelsLast(scores, "NCHW"),
                         nd::ToChannelsLast(real(bbox_deltas), "NCHW"), real(im_shape),
                         real(anchors), real(variances), pre_nms_top_n, post_nms_top_n, nms_thresh,
                         min_size, eta, pixel_offset);
}

std::tuple<std::vector<Meta>, std::vector<Meta>, Meta> DistributeFpnProposalsInferMeta(
    const Var& fpn_rois, const Var& rois_num, int64_t min_level, int64_t max_level, int64_t,
    int64_t, bool) {
  nd::RequireBoxes(fpn_rois, 2, "fpn_rois");
  PIR_REQUIRE(0 <= min_level && min_level <= max_level && max_level < kMaxLevels, "the levels ",
              min_level, " to ", max_level, " must ascend, from 0 to below ", kMaxLevels);
  std::vector<Meta> boxes;
  for (int64_t level = min_level; level <= max_level; ++level) {
    boxes.push_back({fpn_rois.dtype(), {UnknownExtent(), 4}});
  }
  const std::vector<Meta> counts(boxes.size(), Meta{kCount, {nd::ImageCount(rois_num)}});
  return {boxes, counts, {kCount, {fpn_rois.dim(0), 1}}};
}

Var RoiAlign(const Var& x, const Var& boxes, const Var& boxes_num, int64_t pooled_height,
             int64_t pooled_width, double spatial_scale, int64_t sampling_ratio, bool aligned) {
  return PoolRegions(x, boxes, [&](const Var& image, const Var& regions) {
    return prim::SampleRegions(image, regions, boxes_num, {pooled_height, pooled_width},
                               spatial_scale, sampling_ratio, aligned);
  });
}

Var RoiPool(const Var& x, const Var& boxes, const Var& boxes_num, int64_t pooled_height,
            int64_t pooled_width, double spatial_scale) {
  return PoolRegions(x, boxes, [&](const Var& image, const Var& regions) {
    return prim::MaxOfRegions(image, regions, boxes_num, {pooled_height, pooled_width},
                              spatial_scale);
  });
}

Var PsroiPool(const Var& x, const Var& boxes, const Var& boxes_num, int64_t pooled_height,
              int64_t pooled_width, int64_t output_channels, double spatial_scale) {
  const Dim channels = Dim(output_channels) * pooled_height * pooled_width;
  RequireEqual(x.dim(1), channels, "the input ", x, " must have ", channels, " channels");
  return PoolRegions(x, boxes, [&](const Var& image, const Var& regions) {
    return prim::MeanOfRegions(image, regions, boxes_num, {pooled_height, pooled_width},
                               spatial_scale);
  });
}

}  // namespace pir::pd
