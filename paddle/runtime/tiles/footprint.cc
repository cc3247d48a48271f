#include "paddle/runtime/tiles/footprint.h"

#include <algorithm>
#include <new>
#include <numeric>

namespace pir {
namespace {

// No machine has this much, and below it no product of an index and a stride overflows.
constexpr int64_t kMaxElements = int64_t{1} << 44;
constexpr int64_t kMaxSetupBytes = 1 << 20;

// The pitch with which the leading `axes` step through the buffer, if they do so evenly and what
// one step touches ends before the next; else zero.
int64_t Pitch(const Ints& domain, const Ints& strides, const Ints& divisors, size_t axes,
              int64_t end) {
  int64_t pitch = 0;
  int64_t steps = 1;
  for (size_t axis = axes; axis-- > 0;) {
    if (domain[axis] == 1) continue;
    if (steps == 1) pitch = strides[axis];
    if (divisors[axis] != 1 || strides[axis] != pitch * steps) return 0;
    steps *= domain[axis];
  }
  if (steps == 1) return kMaxElements;  // One step, which may touch anything.
  return end <= pitch ? pitch : 0;
}

SizedStage Size(const CompiledStage& stage, int index, const Ints& domain,
                std::span<const int64_t> symbols) {
  SizedStage sized{
      .index = index,
      .rows = domain[0] * domain[1],
      .points_per_row =
          std::accumulate(domain.begin() + 2, domain.end() - 1, int64_t{1}, std::multiplies()),
      .panels = stage.panels.Evaluate(symbols),
      .prepares_next = stage.prepares_next,
      .has_window = stage.window.has_value(),
      .tile_points = stage.tile_points,
      .weight_bytes = stage.weight_bytes,
      .cycles_per_point = static_cast<double>(stage.cycles_per_point.Evaluate(symbols) + 1)};
  sized.footprints.reserve(stage.views.size());
  for (const View& view : stage.views) sized.footprints.emplace_back(stage, view, domain, symbols);
  return sized;
}

}  // namespace

Footprint::Footprint(const CompiledStage& stage, const View& view, const Ints& domain,
                     std::span<const int64_t> symbols)
    : buffer_(view.buffer), offset_(view.offset.Evaluate(symbols)), rows_(domain[1]) {
  const Ints strides = Evaluate(std::span(view.strides).first(domain.size()), symbols);
  Ints extents = domain;
  if (view.windowed) {
    const Window& window = stage.window.value();
    extents[1] = window.image[0].Evaluate(symbols);
    extents[2] = window.image[1].Evaluate(symbols);
    window_stride_ = window.strides[0];
    window_pad_ = window.pads[0].Evaluate(symbols);
    window_reach_ = window.reach(0);
  }
  extent_ = {view.reach_back.Evaluate(symbols), view.reach.Evaluate(symbols) + 1};
  bool reads = extent_.begin <= 0 && extent_.end > 0;
  int64_t point_span = 0;
  for (size_t axis = domain.size(); axis-- > 0;) {
    if (axis == 1) row_span_ = extent_.end;
    const int64_t last = (Dim((extents[axis] - 1) / view.divisors[axis]) * strides[axis]).value();
    (last < 0 ? extent_.begin : extent_.end) += last;
    reads = reads && extents[axis] > 0;
    if (axis + 1 == domain.size()) point_span = extent_.end;
  }
  if (!reads) {
    extent_ = {};
    return;
  }
  row_divisor_ = view.divisors[1];
  image_rows_ = (extents[1] - 1) / row_divisor_ + 1;
  batch_stride_ = domain[0] > 1 ? strides[0] : 0;
  row_stride_ = image_rows_ > 1 ? strides[1] : 0;
  ordered_ = extent_.begin == 0 && view.divisors[0] == 1 &&
             (domain[0] == 1 || batch_stride_ >= (image_rows_ - 1) * row_stride_);
  if (ordered_ && !view.windowed) {
    row_pitch_ = Pitch(domain, strides, view.divisors, 2, offset_ + row_span_);
    point_pitch_ = Pitch(domain, strides, view.divisors, domain.size() - 1, offset_ + point_span);
  }
}

Range Footprint::Elements(int64_t row) const {
  const int64_t image = offset_ + row / rows_ * batch_stride_;
  int64_t first = row % rows_ / row_divisor_;
  int64_t last = first;
  if (windowed()) {
    const int64_t top = first * window_stride_ - window_pad_;
    first = std::clamp<int64_t>(top, 0, image_rows_ - 1);
    last = std::clamp<int64_t>(top + window_reach_ - 1, 0, image_rows_ - 1);
  }
  return {image + first * row_stride_, image + last * row_stride_ + row_span_};
}

int64_t Footprint::RingUnit() const {
  const int64_t step = std::gcd(batch_stride_, row_stride_);
  if (!ordered_ || step == 0) return 0;
  if (offset_ % step + row_span_ <= step) return step;
  const int64_t image_end = offset_ + (image_rows_ - 1) * row_stride_ + row_span_;
  return image_end <= batch_stride_ ? batch_stride_ : 0;
}

SizedProgram::SizedProgram(const StageProgram& program, std::span<const int64_t> symbols)
    : caches(program.caches) {
  for (const StageBuffer& buffer : program.buffers) {
    const int64_t size = buffer.size.Evaluate(symbols);
    PIR_REQUIRE(size >= 0, "a tensor has the size ", size);
    if (size > kMaxElements) throw std::bad_alloc();
    buffers.push_back(
        {size, static_cast<int64_t>(SizeOf(buffer.dtype)), buffer.input < 0 && !buffer.constant});
  }
  for (const StageResult& result : program.results) buffers[result.buffer].is_temporary = false;

  std::vector<bool> is_fixed;
  for (const StageBuffer& buffer : program.buffers)
    is_fixed.push_back(static_cast<bool>(buffer.constant));
  std::vector<int> writers(buffers.size());
  for (const CompiledStage& stage : program.stages) ++writers[stage.views[0].buffer];

  int64_t setup_bytes = 0;
  for (int index = 0; index < std::ssize(program.stages); ++index) {
    const CompiledStage& stage = program.stages[index];
    const Ints domain = Evaluate(stage.domain, symbols);
    if (std::ranges::min(domain) <= 0) continue;
    SizedStage sized = Size(stage, index, domain, symbols);
    const int written = sized.output().buffer();
    SizedBuffer& output = buffers[written];
    const auto reads_fixed = [&](const Footprint& input) { return is_fixed[input.buffer()]; };
    if (output.is_temporary && writers[written] == 1 && !stage.prepares_next &&
        setup_bytes + output.bytes() <= kMaxSetupBytes &&
        std::ranges::all_of(sized.inputs(), reads_fixed)) {
      setup_bytes += output.bytes();
      is_fixed[written] = true;
      output.is_temporary = false;
      setup.push_back(std::move(sized));
      continue;
    }
    const int position = static_cast<int>(stages.size());
    for (const Footprint& footprint : sized.footprints) {
      // Taking turns with the next stage, it is still reading when that writes.
      buffers[footprint.buffer()].last_user = position + (stage.prepares_next ? 1 : 0);
    }
    output.writers.push_back(position);
    stages.push_back(std::move(sized));
  }
}

}  // namespace pir
