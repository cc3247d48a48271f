// Small constant linear maps of patches, as Winograd's convolution needs.
#include <algorithm>
#include <cmath>

#include "paddle/cinn/codegen/emit.h"

namespace pir::cinn {
namespace {

using Coefficients = std::vector<double>;

// The sum of the terms whose coefficient is not zero. It starts from one whose coefficient is 1,
// which needs no multiply.
Val Combine(const Coefficients& coefficients, const Vals& x) {
  size_t first = std::ranges::find(coefficients, 1.0) - coefficients.begin();
  if (first == x.size())
    first =
        std::ranges::find_if(coefficients, [](double c) { return c != 0; }) - coefficients.begin();
  Val sum = coefficients[first] == 1 ? x[first] : x[first] * coefficients[first];
  for (size_t i = 0; i < x.size(); ++i) {
    const double c = coefficients[i];
    if (i == first || c == 0) continue;
    sum = c == 1 ? sum + x[i] : c == -1 ? sum - x[i] : Fma(x[i], c, sum);
  }
  return sum;
}

// Whether the two differ only in signs, as they do for opposite points.
bool AreMirrored(const Coefficients& a, const Coefficients& b) {
  return a != b && std::ranges::equal(a, b, [](double x, double y) {
           return std::abs(std::abs(x) - std::abs(y)) < 1e-12;
         });
}

// `matrix` times `x`. Mirrored columns act on a sum and a difference, and mirrored rows share an
// even part and an odd part; either way the work halves.
Vals Multiply(Matrix matrix, Vals x) {
  const auto column = [&](size_t j) {
    Coefficients all;
    for (const Coefficients& row : matrix) all.push_back(row[j]);
    return all;
  };
  for (size_t j = 0; matrix.size() < x.size() && j + 1 < x.size(); ++j) {
    if (!AreMirrored(column(j), column(j + 1))) continue;
    std::tie(x[j], x[j + 1]) = std::pair(x[j] + x[j + 1], x[j] - x[j + 1]);
    for (Coefficients& row : matrix) {
      const bool even = row[j] * row[j + 1] > 0;
      row[j + 1] = even ? 0 : row[j];
      row[j] = even ? row[j] : 0;
    }
    ++j;
  }
  Vals y;
  while (y.size() < matrix.size()) {
    const Coefficients& row = matrix[y.size()];
    if (y.size() + 1 == matrix.size() || !AreMirrored(row, matrix[y.size() + 1])) {
      y.push_back(Combine(row, x));
      continue;
    }
    Coefficients even = row;
    Coefficients odd = row;
    double scale = 1;
    for (size_t j = 0; j < row.size(); ++j) {
      (row[j] * matrix[y.size() + 1][j] > 0 ? odd : even)[j] = 0;
      if (odd[j] != 0) scale = odd[j];
    }
    for (double& c : odd) c /= scale;
    const Vals parts = {Combine(even, x), Combine(odd, x)};
    y.push_back(Combine({1, scale}, parts));
    y.push_back(Combine({1, -scale}, parts));
  }
  return y;
}

// `source(i, j, column)` is where an element of the patch is.
void TransformPatch(const Kernel& kernel, const Transform& transform, const Position& at,
                    FunctionRef<Ptr(int, int, const Val&)> source) {
  const Stage& stage = kernel.stage();
  const Lanes lanes = LanesFor(stage.tile.columns);
  For(kernel.first_panel(), kernel.end_panel(), 1, [&](const Val& panel) {
    const Val column = kernel.PanelStart(panel, stage.columns());
    std::vector<Vals> rows(transform.vertical.size());
    for (int j = 0; j < std::ssize(transform.horizontal[0]); ++j) {
      Vals strip;
      for (int i = 0; i < std::ssize(transform.vertical[0]); ++i)
        strip.push_back(source(i, j, column).Load(lanes));
      for (size_t i = 0; const Val& y : Multiply(transform.vertical, strip)) rows[i++].push_back(y);
    }
    Ptr out = kernel.Address(0, at.With(kernel.column_axis(), {column}));
    for (const Vals& row : rows) {
      for (int j = 0; const Val& y : Multiply(transform.horizontal, row)) {
        (out + kernel.Size(transform.output_steps[1]) * j++).Store(y, lanes);
      }
      out = out + kernel.Size(transform.output_steps[0]);
    }
  });
}

void TransformWindows(const Kernel& kernel, const Transform& transform, const Row& row) {
  const Window& window = kernel.stage().window.value();
  const Val top = row.position.indices[1].value() * window.strides[0] - kernel.Size(window.pads[0]);
  const Val stride = kernel.Size(kernel.stage().views[transform.input].strides[2]);
  const Val height = kernel.Size(window.image[0]);
  const Val width = kernel.Size(window.image[1]);
  std::vector<Ptr> rows;
  for (int i = 0; i < window.taps[0]; ++i)
    rows.push_back(kernel.ImageRow(transform.input, row.position, top + i));
  const Val rows_inside = (top >= 0) & (top + window.taps[0] <= height);
  For(row.begin, row.end, 1, [&](const Val& x) {
    const Position at = row.position.With(kernel.point_axis(), {x});
    const Val left = x * window.strides[1] - kernel.Size(window.pads[1]);
    const auto inner = [&](int i, int j, const Val& column) {
      return rows[i] + (left * stride + column) + stride * j;
    };
    const auto edge = [&](int i, int j, const Val& column) {
      return Select(InRange(top + i, height) & InRange(left + j, width), inner(i, j, column),
                    Filled(0, kernel.target().lanes));
    };
    IfElse(
        rows_inside & (left >= 0) & (left + window.taps[1] <= width),
        [&] { TransformPatch(kernel, transform, at, inner); },
        [&] { TransformPatch(kernel, transform, at, edge); });
  });
}

}  // namespace

void Emit(const Kernel& kernel, const Transform& transform) {
  kernel.ForEachRow([&](const Row& row) {
    if (kernel.stage().window) return TransformWindows(kernel, transform, row);
    For(row.begin, row.end, 1, [&](const Val& point) {
      const Position at = row.position.With(kernel.point_axis(), {point});
      TransformPatch(kernel, transform, at, [&](int i, int j, const Val& column) {
        return kernel.Address(transform.input, at.With(kernel.column_axis(), {column})) +
               (kernel.Size(transform.input_steps[0]) * i +
                kernel.Size(transform.input_steps[1]) * j);
      });
    });
  });
}

}  // namespace pir::cinn
