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
constexpr int64_t kMaxPriors = kMaxPriorSettings * kMaxPriorSettings;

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

// [x, y]: the distance between the centres of two cells, in pixels of the image.
Var CellStep(const Var& map, const Var& image, double step_w, double step_h) {
  if (step_w != 0 && step_h != 0) return Vector({step_w, step_h}, map.dtype());
  return SizeOfMap(image, map.dtype()) / SizeOfMap(map, map.dtype());
}

Var Rows(const Floats& values, int64_t width, DataType dtype) {
  return nd::Reshape(Vector(values, dtype), {std::ssize(values) / width, width});
}

Var BothCorners(const Var& points) { return nd::Concat({points, points}, -1); }

std::tuple<Var, Var> WithVariances(const Var& boxes, const Floats& variances) {
  PIR_REQUIRE(variances.size() == 4, "variances must be 4 numbers, not ", variances);
  return {boxes, nd::BroadcastTo(Vector(variances, boxes.dtype()), boxes.shape())};
}

void CheckSettings(const Floats& sizes, const Floats& ratios) {
  PIR_REQUIRE(std::max(sizes.size(), ratios.size()) <= kMaxPriorSettings,
              "sizes and ratios are limited to ", kMaxPriorSettings, " numbers each");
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
  CheckSettings(min_sizes, aspect_ratios);
  PIR_REQUIRE(max_sizes.empty() || max_sizes.size() == min_sizes.size(),
              "max_sizes and min_sizes differ in length");
  const DataType dtype = input.dtype();
  const Floats edges = PriorEdges(min_sizes, max_sizes, ExpandRatios(aspect_ratios, flip),
                                  min_max_aspect_ratios_order);
  const Var centres =
      nd::Unsqueeze((Cells(input) + offset) * CellStep(input, image, step_w, step_h), 2);
  const Var boxes =
      (BothCorners(centres) + Rows(edges, 4, dtype)) / BothCorners(SizeOfMap(image, dtype));
  return WithVariances(clip ? nd::Clamp(boxes, 0, 1) : boxes, variances);
}

std::tuple<Var, Var> DensityPriorBox(const Var& input, const Var& image, const Ints& densities,
                                     const Floats& fixed_sizes, const Floats& fixed_ratios,
                                     const Floats& variances, bool clip, double step_w,
                                     double step_h, double offset, bool flatten_to_2d) {
  RequireRank(input, 4, "the input");
  RequireRank(image, 4, "the image");
  CheckSettings(fixed_sizes, fixed_ratios);
  PIR_REQUIRE(densities.size() == fixed_sizes.size(), "densities and fixed_sizes differ in length");
  Floats halves, places, counts;  // Two, two and one for each prior.
  for (size_t i = 0; i < densities.size(); ++i) {
    const int64_t density = densities[i];
    PIR_REQUIRE(density > 0, "densities must be positive, not ", densities);
    for (const double ratio : fixed_ratios) {
      PIR_REQUIRE(density <= (kMaxPriors - std::ssize(counts)) / density, "a cell is limited to ",
                  kMaxPriors, " priors");
      const double half = fixed_sizes[i] / 2;
      for (int64_t point = 0; point < density * density; ++point) {
        halves.insert(halves.end(), {half * std::sqrt(ratio), half / std::sqrt(ratio)});
        const auto [row, column] = std::div(point, density);
        places.insert(places.end(), {column + 0.5, row + 0.5});
        counts.push_back(density);
      }
    }
  }
  const DataType dtype = input.dtype();
  const Var step = CellStep(input, image, step_w, step_h);
  // The grid is square, and its side and its pitch are whole pixels.
  const Var side = nd::Floor(nd::Mean(step, {0}));
  const Var grid = nd::Floor(side / Rows(counts, 1, dtype)) * Rows(places, 2, dtype) - side * 0.5;
  const Var centres = nd::Unsqueeze((Cells(input) + offset) * step, 2) + grid;
  const Var half = Rows(halves, 2, dtype);
  const Var size = SizeOfMap(image, dtype);
  Var boxes = nd::Concat(
      {nd::Maximum((centres - half) / size, 0), nd::Minimum((centres + half) / size, 1)}, -1);
  if (clip) boxes = nd::Clamp(boxes, 0, 1);
  if (flatten_to_2d) boxes = nd::Reshape(boxes, {boxes.dim(0) * boxes.dim(1) * boxes.dim(2), 4});
  return WithVariances(boxes, variances);
}

std::tuple<Var, Var> AnchorGenerator(const Var& input, const Floats& anchor_sizes,
                                     const Floats& aspect_ratios, const Floats& variances,
                                     const Floats& stride, double offset) {
  RequireRank(input, 4, "the input");
  CheckSettings(anchor_sizes, aspect_ratios);
  PIR_REQUIRE(stride.size() == 2, "stride must be 2 numbers, not ", stride);
  Floats edges;
  for (const double ratio : aspect_ratios) {
    // A box of whole pixels with about the area of a cell, which each size then scales. Products
    // are rounded to float32, since that decides which way a half goes.
    const double width = std::round(std::sqrt(static_cast<float>(stride[0] * stride[1] / ratio)));
    const double height = std::round(static_cast<float>(width * ratio));
    for (const double size : anchor_sizes) {
      const double x = (size / stride[0] * width - 1) / 2;
      const double y = (size / stride[1] * height - 1) / 2;
      edges.insert(edges.end(), {-x, -y, x, y});
    }
  }
  const Var step = Vector(stride, input.dtype());
  const Var centres = nd::Unsqueeze(Cells(input) * step + (step - 1) * offset, 2);
  return WithVariances(BothCorners(centres) + Rows(edges, 4, input.dtype()), variances);
}

Var BoxClip(const Var& input, const Var& im_info) {
  nd::RequireBoxes(input, input.rank(), "the input");
  RequireEqual(im_info.numel(), 3, "im_info must describe one image, but is ", im_info);
  const Var info = nd::Reshape(nd::Cast(im_info, input.dtype()), {3});
  const Var size = nd::Floor(nd::Flip(FirstPair(info), 0) / nd::Slice(info, 0, 2, 1) + 0.5);
  return nd::Maximum(nd::Minimum(input, BothCorners(size - 1)), 0);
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
