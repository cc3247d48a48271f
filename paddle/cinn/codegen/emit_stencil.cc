// Depthwise convolution and pooling. A tile is one vector of channels at several neighbouring
// outputs, so each pixel is loaded once for all the taps that fall on it.
#include <cfloat>
#include <map>

#include "paddle/cinn/codegen/emit.h"
#include "paddle/cinn/codegen/scalar_math.h"
#include "paddle/cinn/codegen/window.h"

namespace pir::cinn {
namespace {

void EmitTile(const Kernel& kernel, const Stencil& stencil, const Slider& slider, Position at,
              int points, const Val& panel) {
  const Stage& stage = kernel.stage();
  const Window& window = stage.window.value();
  const int width = kernel.target().lanes;
  const Val column = kernel.PanelStart(panel, stage.columns());
  const Lanes lanes = stage.columns().is_constant()
                          ? LanesFor(stage.tile.columns)
                          : LanesBelow(kernel.Size(stage.columns()) - column, width);
  // For each pixel under the tile, the outputs that it adds to, and with which tap.
  std::map<int64_t, std::vector<std::pair<int, int64_t>>> uses;
  for (int i = 0; i < points; ++i) {
    for (int64_t tap = 0; tap < window.taps[1]; ++tap) {
      uses[i * window.strides[1] + tap * window.dilations[1]].emplace_back(i, tap);
    }
  }
  const float neutral = stencil.fn == ScalarOp::kMax ? -FLT_MAX : 0;
  const Val left = slider.Left(at.indices[kernel.point_axis()].base);
  Vals sums(points, Constant(neutral, DataType::kFloat32, lanes.count));
  slider.ForEachRow(sums, [&](const Val& tap_y, const Ptr& row) {
    Vals weights;
    for (int64_t tap = 0; stencil.weights >= 0 && tap < window.taps[1]; ++tap) {
      const Val first = (panel * window.taps[0] + tap_y) * (window.taps[1] * width);
      weights.push_back((kernel.Base(stencil.weights) + first + tap * width).Load({lanes.count}));
    }
    const Ptr first = row + (left * slider.pixel_stride() + column);
    for (const auto& [shift, outputs] : uses) {
      Ptr pixel = first + slider.pixel_stride() * shift;
      if (slider.MayBeOutside(shift, points)) {
        pixel = Select(slider.IsInside(left + shift), pixel, Filled(neutral, width));
      }
      const Val x = Convert(pixel.Load(lanes), DataType::kFloat32);
      for (const auto& [i, tap] : outputs) {
        sums[i] = weights.empty() ? EmitScalarOp(stencil.fn, {sums[i], x}, kernel.target())
                                  : Fma(x, weights[tap], sums[i]);
      }
    }
  });
  kernel.FinishTile(at.With(kernel.column_axis(), {column}), sums, {{0, lanes}});
}

}  // namespace

void Emit(const Kernel& kernel, const Stencil& stencil) {
  kernel.ForEachRow([&](const Row& row) {
    const Slider slider(kernel, stencil.input, row.position, stencil.operands);
    // A panel's weights, and the pixels that neighbouring tiles share, then stay in L1.
    For(kernel.first_panel(), kernel.end_panel(), 1, [&](const Val& panel) {
      kernel.ForEachTile(row, kernel.stage().tile.points / 4, [&](const Val& x, int points) {
        EmitTile(kernel, stencil, slider, row.position.With(kernel.point_axis(), {x}), points,
                 panel);
      });
    });
  });
}

}  // namespace pir::cinn
