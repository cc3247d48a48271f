#include "paddle/cinn/stages/winograd.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "paddle/cinn/stages/anchors.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/kernels/cpu/simd.h"
#include "paddle/runtime/threads.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"
#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

// Where the polynomials are evaluated, besides infinity. Opposite pairs halve the transforms' work.
// For six products, points near 1/sqrt(2) and sqrt(2) give a third of the error of 1 and 2.
std::vector<double> Points(int64_t size) {
  if (size <= 4) return {0, 1, -1};
  if (size <= 6) return {0, 0.625, -0.625, 1.5, -1.5};
  return {0, 1, -1, 0.5, -0.5, 2, -2};
}

// The coefficients, lowest first, of the product of (x - p) over all points but `skipped`.
std::vector<double> Polynomial(std::span<const double> points, size_t skipped) {
  std::vector<double> product(points.size() + 1, 0);
  product[0] = 1;
  for (size_t i = 0; i < points.size(); ++i) {
    if (i == skipped) continue;
    for (size_t k = points.size(); k > 0; --k) product[k] = product[k - 1] - points[i] * product[k];
    product[0] *= -points[i];
  }
  return product;
}

// Ways to do a filter of this length. Beyond eight products the rounding error grows too fast.
std::vector<WinogradAxis> Candidates(int64_t length) {
  if (length == 1) return {{}};
  std::vector<WinogradAxis> candidates;
  for (const auto& [outputs, taps] :
       {std::pair{2, 3}, {4, 3}, {3, 2}, {5, 2}, {3, 4}, {2, 5}, {4, 5}}) {
    const int64_t blocks = length <= taps ? 1 : (length - taps + outputs - 1) / outputs + 1;
    if (blocks == 1 || outputs <= taps) candidates.push_back({outputs, taps, blocks});
  }
  return candidates;
}

// In cycles of a core that does two vector multiply-adds in each.
double Cycles(const WinogradPlan& plan, const Layer& layer, const Shape& output, int lanes) {
  const auto& [v, h] = plan;
  const auto tiles_along = [&](const WinogradAxis& axis, const Dim& extent) {
    return std::ceil(static_cast<double>(TypicalValue(extent)) / static_cast<double>(axis.outputs));
  };
  const double tiles = static_cast<double>(TypicalBatch(output[0])) * tiles_along(v, output[1]) *
                       tiles_along(h, output[2]);
  const auto positions = static_cast<double>(v.size() * h.size());
  const auto weights =
      positions * static_cast<double>(v.blocks * h.blocks * layer.inputs() * layer.outputs());
  const auto vectors = [&](int64_t channels) {
    return std::ceil(static_cast<double>(channels) / lanes);
  };
  // A transform costs about four cycles a vector, with its loads and stores, and weights arrive
  // from memory at three floats a cycle if there are too many for the cache.
  const double transforms = 4 * positions * (vectors(layer.inputs()) + vectors(layer.outputs()));
  const double fetch = weights / (weights > 1 << 18 ? 3 : 8);
  return std::max(tiles * weights / (2 * lanes), fetch) + fetch / 4 + tiles * transforms;
}

// [vertical block, horizontal block, input, (position, output)]
Tensor TransformFilter(const Tensor& filter, const WinogradPlan& plan) {
  const WinogradAxis& v = plan.vertical;
  const WinogradAxis& h = plan.horizontal;
  // For each block and position, the share of each of the filter's taps.
  const auto shares = [](const WinogradAxis& axis, int64_t length) {
    const Matrix g = CookToom(axis).filter;
    Matrix all(axis.blocks * axis.size(), std::vector<double>(length));
    for (int64_t tap = 0; tap < length; ++tap) {
      const int64_t block = std::min(tap / axis.outputs, axis.blocks - 1);
      for (int64_t i = 0; i < axis.size(); ++i) {
        all[block * axis.size() + i][tap] = g[i][tap - block * axis.outputs];
      }
    }
    return all;
  };
  const Matrix down = shares(v, filter.dim(0));
  const Matrix across = shares(h, filter.dim(1));
  const int64_t inputs = filter.dim(2);
  const int64_t outputs = filter.dim(3);
  const Tensor result = Tensor::Empty(DataType::kFloat32,
                                      {v.blocks, h.blocks, inputs, v.size() * h.size() * outputs});
  ParallelRanges(inputs, 8, [&](int64_t begin, int64_t end) {
    std::vector<double> row(filter.dim(1) * outputs);
    std::vector<double> sum(outputs);
    const auto add = [&](double* to, double share, const auto* from) PIR_INLINE {
      for (int64_t n = 0, count = share != 0 ? outputs : 0; n < count; ++n)
        to[n] += share * from[n];
    };
    const auto transform = [&](int64_t input, int64_t y) PIR_INLINE {
      std::ranges::fill(row, 0);
      for (int64_t tap = 0; tap < filter.dim(0) * filter.dim(1); ++tap) {
        add(&row[tap % filter.dim(1) * outputs], down[y][tap / filter.dim(1)],
            filter.data<float>() + (tap * inputs + input) * outputs);
      }
      for (int64_t x = 0; x < std::ssize(across); ++x) {
        std::ranges::fill(sum, 0);
        for (int64_t tap = 0; tap < filter.dim(1); ++tap)
          add(sum.data(), across[x][tap], &row[tap * outputs]);
        const int64_t block = y / v.size() * h.blocks + x / h.size();
        const int64_t position = y % v.size() * h.size() + x % h.size();
        float* to =
            result.data<float>() + (block * inputs + input) * result.dim(3) + position * outputs;
        for (int64_t n = 0; n < outputs; ++n) to[n] = static_cast<float>(sum[n]);
      }
    };
    cpu::WithWidestVectors([&]<int>() PIR_INLINE {
      for (int64_t input = begin; input < end; ++input) {
        for (int64_t y = 0; y < std::ssize(down); ++y) transform(input, y);
      }
    });
  });
  return result;
}

}  // namespace

WinogradMatrices CookToom(const WinogradAxis& axis) {
  std::vector<double> points = Points(axis.size());
  points.resize(axis.size() - 1);
  WinogradMatrices matrices{.output = Matrix(axis.outputs, std::vector<double>(axis.size()))};
  for (size_t i = 0; i < points.size(); ++i) {
    matrices.input.push_back(Polynomial(points, i));
    double scale = 1;
    for (size_t other = 0; other < points.size(); ++other)
      scale *= other == i ? 1 : points[i] - points[other];
    std::vector<double>& row = matrices.filter.emplace_back();
    for (int64_t k = 0; k < axis.taps; ++k) row.push_back(std::pow(points[i], k) / scale);
    for (int64_t k = 0; k < axis.outputs; ++k) matrices.output[k][i] = std::pow(points[i], k);
  }
  matrices.input.push_back(Polynomial(points, points.size()));
  matrices.filter.emplace_back(axis.taps, 0).back() = 1;
  matrices.output.back().back() = 1;
  return matrices;
}

std::optional<WinogradPlan> ChooseWinograd(const Operation& op, const Target& target) {
  if (target.is_gpu) return std::nullopt;
  const std::optional<Layer> layer = Layer::Of(op.result(0));
  if (!layer || !layer->is_conv() || layer->groups != 1 || layer->strides != Ints{1, 1} ||
      layer->dilations != Ints{1, 1} || layer->inputs() < target.lanes / 2) {
    return std::nullopt;
  }
  const Shape output = ShapeOf(op.result(0));
  const double pixels = TypicalSize(std::span(output).first(3));
  const auto weights = static_cast<double>(layer->weights.numel().value());
  // It has to be clearly faster to be worth its memory and its rounding.
  const Arithmetic direct{DataTypeOf(InputOf(op, target).type())};
  double best = 0.8 * (pixels * weights / (2 * target.lanes) + weights / 12) / direct.per_word();
  std::optional<WinogradPlan> chosen;
  for (const WinogradAxis& vertical : Candidates(layer->weights.dim(0).value())) {
    for (const WinogradAxis& horizontal : Candidates(layer->weights.dim(1).value())) {
      const double cycles = Cycles({vertical, horizontal}, *layer, output, target.lanes);
      if (cycles >= best) continue;
      best = cycles;
      chosen = {vertical, horizontal};
    }
  }
  return chosen;
}

View AddWinograd(Drafts& drafts, StageGraph& graph, const Operation& op, const WinogradPlan& plan,
                 size_t position) {
  const Layer layer = Layer::Of(op.result(0)).value();
  const auto& [v, h] = plan;
  const WinogradMatrices down = CookToom(v);
  const WinogradMatrices across = CookToom(h);
  const Shape image = ShapeOf(layer.x);
  const Shape output = ShapeOf(op.result(0));
  const Dim& batch = output[0];
  const Dim rows = CeilDiv(output[1], v.outputs);
  const Dim columns = CeilDiv(output[2], h.outputs);
  const int64_t positions = v.size() * h.size();
  const int64_t in = layer.inputs();
  const int64_t out = layer.outputs();
  const auto allocate = [&](const Shape& shape) {
    return StridedView(graph.AddBuffer(DataType::kFloat32, pir::Product(shape)),
                       RowMajorStrides(shape));
  };
  const auto add_stage = [&](const Shape& domain, const View& place,
                             std::string_view part) -> Draft& {
    Draft& draft = drafts.Add(domain, place, position);
    draft.stage.name =
        StrCat("winograd ", part, " ", layer.weights.dim(0), "x", layer.weights.dim(1), " ", in,
               "->", out, " F", v.outputs, "x", h.outputs);
    draft.NoteSource(op);
    return draft;
  };

  const Shape grid = {rows + (v.blocks - 1), columns + (h.blocks - 1)};
  const View spectra = allocate({batch, grid[0], grid[1], positions * in});
  Draft& first = add_stage({batch, grid[0], grid[1], in}, spectra, "input");
  first.stage.window = {
      {v.size(), h.size()}, {v.outputs, h.outputs}, {1, 1}, layer.pads, {image[1], image[2]}};
  const int input =
      drafts.RequestView(first, layer.x, IndexMap::Identity(image), [](const View& view) {
        return view.strides[3] == 1 && view.strides[1].bounds().max >= 0 &&
               view.strides[2].bounds().max >= 0;
      });
  first.stage.anchor = Transform{input, down.input, across.input, {}, {h.size() * in, in}};

  const Shape sums = {batch, rows, columns, positions * out};
  const View products = allocate(sums);
  Draft& second = add_stage(sums, products, "product");
  second.stage.window = {{v.blocks, h.blocks}, {1, 1}, {1, 1}, Shape(4, 0), grid};
  const Tensor filter = TransformFilter(layer.weights.tensor(), plan);
  const View weights =
      StridedView(graph.AddConstant(filter), RowMajorStrides(ToShape(filter.shape())));
  second.stage.nodes = {{Node::Kind::kAnchor, DataType::kFloat32}};
  second.stage.anchor = Product{.input = second.AddView(spectra),
                                .weights = second.AddView(weights),
                                .depth = in,
                                .groups = positions};

  const View result = allocate({batch, rows * v.outputs, columns * h.outputs, out});
  View tiles = result;
  tiles.strides[1] *= v.outputs;
  tiles.strides[2] *= h.outputs;
  Draft& third = add_stage({batch, rows, columns, out}, tiles, "output");
  third.stage.anchor = Transform{third.AddView(products),
                                 down.output,
                                 across.output,
                                 {h.size() * out, out},
                                 {result.strides[1], result.strides[2]}};
  return result;
}

}  // namespace pir::cinn
