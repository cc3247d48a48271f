// Points and sizes are [x, y] along the last axis, so one expression serves both coordinates.
#include "paddle/dialect/pd_op/boxes.h"

#include <algorithm>
#include <cmath>

#include "paddle/dialect/nd/boxes.h"
#include "paddle/dialect/nd/image.h"
#include "paddle/dialect/pd_op/activation.h"

namespace pir::pd {
namespace {

// Real detectors have about ten.
constexpr size_t kMaxPriorSettings = 256;

Var Vector(const Floats& values, DataType dtype) {
  return Var(Tensor::Of(dtype, {std::ssize(values)}, Scalars(values.begin(), values.end())));
}

Var FirstPair(const Var& boxes) { return nd::Slice(boxes, -1, 0, 2); }
Var SecondPair(const Var& boxes) { return nd::Slice(boxes, -1, 2, 2); }

// [height, width, 2]: the column and the row of each cell of an NCHW map.
Var Cells(const Var& map) {
  const Shape shape = {map.dim(2), map.dim(3)};
  return nd::Stack({nd::BroadcastTo(nd::Iota(shape[1], map.dtype(), 1, 2), shape),
                    nd::BroadcastTo(nd::Iota(shape[0], map.dtype(), 0, 2), shape)},
                   -1);
}

Var SizeOfMap(const Var& map, DataType dtype) {
  return nd::FromDims({map.dim(3), map.dim(2)}, dtype);
}

// Distinct ratios, starting with 1.
Floats ExpandRatios(const Floats& given, bool flip) {
  Floats ratios = {1};
  for (const double ratio : given) {
    if (std::ranges::any_of(ratios, [&](double r) { return std::abs(r - ratio) < 1e-6; })) continue;
    ratios.push_back(ratio);
    if (flip) ratios.push_back(1 / ratio);
  }
  return ratios;
}

// The offsets of each prior's four edges from its centre.
Floats PriorEdges(const Floats& min_sizes, const Floats& max_sizes, const Floats& ratios,
                  bool max_comes_second) {
  Floats edges;
  const auto add = [&](double size, double ratio) {
    const double x = size * std::sqrt(ratio) / 2;
    const double y = size / std::sqrt(ratio) / 2;
    edges.insert(edges.end(), {-x, -y, x, y});
  };
  const size_t before_max = max_comes_second ? 0 : ratios.size() - 1;
  for (size_t i = 0; i < min_sizes.size(); ++i) {
    for (size_t r = 0; r < ratios.size(); ++r) {
      add(min_sizes[i], ratios[r]);
      if (r == before_max && !max_sizes.empty()) add(std::sqrt(min_sizes[i] * max_sizes[i]), 1);
    }
  }
  return edges;
}

}  // namespace

std::tuple<Var, Var> PriorBox(const Var& input, const Var& image, const Floats& min_sizes,
                              const Floats& max_sizes, const Floats& aspect_ratios,
                              const Floats& variances, bool flip, bool clip, double step_w,
                              double step_h, double offset, bool min_max_aspect_ratios_order) {
  RequireRank(input, 4, "the input");
  RequireRank(image, 4, "the image");
  PIR_REQUIRE(std::max(min_sizes.size(), aspect_ratios.size()) <= kMaxPriorSettings,
              "min_sizes and aspect_ratios are limited to ", kMaxPriorSettings, " numbers");
  PIR_REQUIRE(max_sizes.empty() || max_sizes.size() == min_sizes.size(),
              "max_sizes and min_sizes differ in length");
  PIR_REQUIRE(variances.size() == 4, "variances must be 4 numbers, not ", variances);
  const DataType dtype = input.dtype();
  const Floats edges = PriorEdges(min_sizes, max_sizes, ExpandRatios(aspect_ratios, flip),
                                  min_max_aspect_ratios_order);
  const Var size = SizeOfMap(image, dtype);
  const Var step =
      step_w == 0 || step_h == 0 ? size / SizeOfMap(input, dtype) : Vector({step_w, step_h}, dtype);
  const Var centres = nd::Unsqueeze((Cells(input) + offset) * step, 2);
  const Var offsets = nd::Reshape(Vector(edges, dtype), {std::ssize(edges) / 4, 4});
  const Var boxes = (nd::Concat({centres, centres}, -1) + offsets) / nd::Concat({size, size}, 0);
  return {clip ? nd::Clamp(boxes, 0, 1) : boxes,
          nd::BroadcastTo(Vector(variances, dtype), boxes.shape())};
}

Var BoxCoder(const Var& prior_box, const Var& prior_box_var, const Var& target_box,
             const std::string& code_type, bool box_normalized, int64_t axis,
             const Floats& variance) {
  const bool encode = code_type == "encode_center_size";
  PIR_REQUIRE(encode || code_type == "decode_center_size", "unknown code_type '", code_type, "'");
  PIR_REQUIRE(axis == 0 || axis == 1, "axis must be 0 or 1, not ", axis);
  PIR_REQUIRE(variance.empty() || variance.size() == 4, "variance must be 4 numbers, not ",
              variance);
  nd::RequireBoxes(prior_box, 2, "prior_box");
  nd::RequireBoxes(target_box, encode ? 2 : 3, "target_box");
  if (prior_box_var) nd::RequireBoxes(prior_box_var, 2, "prior_box_var");

  const int64_t shared_axis = encode ? 0 : axis;
  const Var priors = nd::Unsqueeze(prior_box, shared_axis);
  const Var spread = prior_box_var
                         ? nd::Unsqueeze(prior_box_var, shared_axis)
                         : Vector(variance.empty() ? Floats(4, 1) : variance, priors.dtype());
  const int pixel = box_normalized ? 0 : 1;  // In pixels, a box includes its last row and column.
  const Var prior_size = SecondPair(priors) - FirstPair(priors) + pixel;
  const Var prior_centre = FirstPair(priors) + prior_size * 0.5;
  if (encode) {
    const Var targets = nd::Unsqueeze(target_box, 1);
    const Var centre = (FirstPair(targets) + SecondPair(targets)) * 0.5;
    const Var size = SecondPair(targets) - FirstPair(targets) + pixel;
    const Vars code = {(centre - prior_centre) / prior_size, nd::Log(nd::Abs(size / prior_size))};
    return nd::Concat(code, -1) / spread;
  }
  const Var code = spread * target_box;
  const Var centre = FirstPair(code) * prior_size + prior_centre;
  const Var half = nd::Exp(SecondPair(code)) * prior_size * 0.5;
  return nd::Concat({centre - half, centre + half - pixel}, -1);
}

std::tuple<Var, Var> YoloBox(const Var& x, const Var& img_size, const Ints& anchors,
                             int64_t class_num, double conf_thresh, int64_t downsample_ratio,
                             bool clip_bbox, double scale_x_y, bool iou_aware,
                             double iou_aware_factor) {
  RequireRank(x, 4, "the input");
  RequireRank(img_size, 2, "img_size");
  const Dim batch = RequireEqual(x.dim(0), img_size.dim(0), x, " and img_size ", img_size,
                                 " differ in batch size");
  RequireEqual(img_size.dim(1), 2, "img_size must hold heights and widths, but is ", img_size);
  PIR_REQUIRE(!anchors.empty() && anchors.size() % 2 == 0, "anchors must be pairs, not ", anchors);
  PIR_REQUIRE(class_num > 0, "class_num must be positive, not ", class_num);
  const int64_t count = std::ssize(anchors) / 2;
  const Dim fields = Dim(class_num) + 5;
  const int64_t ious = iou_aware ? count : 0;
  RequireEqual(x.dim(1), ious + count * fields, x, " must have ", ious + count * fields,
               " channels for ", count, " anchors and ", class_num, " classes");

  // The axes from here on are [batch, anchor, height, width, field].
  const Var image = nd::ToChannelsLast(x, "NCHW");
  const auto by_anchor = [&](int64_t start, const Dim& width) {
    const Var part = nd::Slice(image, 3, start, count * width);
    return nd::MoveAxis(nd::Reshape(part, {batch, x.dim(2), x.dim(3), count, width}), 3, 1);
  };
  const Var head = by_anchor(ious, fields);
  Var confidence = Sigmoid(nd::Slice(head, -1, 4, 1));
  if (iou_aware) {
    confidence = nd::Pow(confidence, 1 - iou_aware_factor) *
                 nd::Pow(Sigmoid(by_anchor(0, 1)), iou_aware_factor);
  }
  const Var size = nd::Reshape(nd::Cast(nd::Flip(img_size, 1), x.dtype()), {batch, 1, 1, 1, 2});
  const Var cell = size / SizeOfMap(x, x.dtype());
  const Var shift = Sigmoid(FirstPair(head)) * scale_x_y - 0.5 * (scale_x_y - 1);
  const Var centre = (Cells(x) + shift) * cell;
  const Var priors = nd::Reshape(nd::FromDims(ToShape(anchors), x.dtype()), {count, 1, 1, 2});
  const Var half = nd::Exp(SecondPair(head)) * (priors * 0.5 / downsample_ratio) * cell;
  const Var low = centre - half;
  const Var high = centre + half;
  const Var boxes = nd::Concat({clip_bbox ? nd::Where(low > 0, low, 0) : low,
                                clip_bbox ? nd::Where(high < size - 1, high, size - 1) : high},
                               -1);
  const auto listed = [&](const Var& values) {
    return nd::Reshape(nd::Where(confidence < conf_thresh, 0, values),
                       {batch, count * x.dim(2) * x.dim(3), values.dim(-1)});
  };
  return {listed(boxes), listed(confidence * Sigmoid(nd::Slice(head, -1, 5, class_num)))};
}

}  // namespace pir::pd
