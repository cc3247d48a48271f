// Prepares the points of a paired product; see stages/pairing.h.
#include <algorithm>

#include "paddle/cinn/codegen/emit.h"
#include "paddle/cinn/codegen/window.h"

namespace pir::cinn {
namespace {

constexpr DataType kFloat = DataType::kFloat32;
constexpr int kChains = 4;
constexpr int64_t kMaxUnrolledVectors = 16;
// A sum of squares is trusted between 1 / kSafe and kSafe. Scaling by kRescue brings any other
// finite point into that range.
constexpr double kSafe = 0x1p100;
constexpr double kRescue = 0x1p90;

// Calls `body(offset, lanes, sum)` for the vectors of [begin, end), with one of `sums` each.
void Sweep(int64_t begin, int64_t end, int width, Vals& sums,
           FunctionRef<void(const Index&, const Lanes&, Val&)> body) {
  const int64_t step = int64_t{kChains} * width;
  const int64_t looped =
      end - begin > kMaxUnrolledVectors * width ? end - (end - begin) % step : begin;
  For(begin, looped, step, sums, [&](const Val& k) {
    for (int chain = 0; chain < kChains; ++chain)
      body({k, int64_t{chain} * width}, {width}, sums[chain]);
  });
  for (int64_t k = looped; k < end; k += width) {
    body({0, k}, end - k < width ? LanesBelow(end - k, width) : Lanes{width},
         sums[k / width % kChains]);
  }
}

Val Total(const Vals& sums) {
  return FoldLanes((sums[0] + sums[1]) + (sums[2] + sums[3]),
                   [](const Val& a, const Val& b) { return a + b; });
}

Ptr operator+(const Ptr& start, const Index& index) { return start + index.base + index.plus; }

class Balancer {
 public:
  Balancer(const Kernel& kernel, const Balance& balance, const Position& at)
      : kernel_(kernel),
        balance_(balance),
        at_(at),
        width_(kernel.target().lanes),
        length_(balance.depth * kernel.stage().taps()),
        out_(kernel.Address(0, at)),
        scales_(kernel.Address(balance.scales, at)) {}

  void Emit(const std::optional<Slider>& slider) const {
    Vals sums = Zeros();
    if (slider) {
      CopyWindow(*slider, sums);
    } else {
      Copy(kernel_.Address(balance_.input, at_), 0, sums);
    }
    // The sum of squares, and what the point has been divided by.
    Vals state = {Total(sums), Constant(1, kFloat)};
    const auto is_unsafe = [&] {
      return Equal(state[1], 1) & ~((state[0] > 1 / kSafe) & (state[0] < kSafe));
    };
    While(state, is_unsafe, [&] {
      const Val factor = Select(state[0] < 1, Constant(kRescue, kFloat), 1 / kRescue);
      state = {Rescale(factor, 0), 1 / factor};
    });

    // Half the exponent gives a power of two near the length, and scaling by that is exact.
    const Val exponent = ((Reinterpret(state[0], DataType::kInt32) >> 1) + 0x1fc00000) & 0x7f800000;
    const Val length = Select(Equal(state[0], 0), 0, Reinterpret(exponent, kFloat) * state[1]);
    const Val twice = Rescale(Reinterpret(0x7f000000 - exponent, kFloat), length_ / 3 * 2);
    (out_ + length_).Store(twice * -0.5);
    (out_ + (length_ + 1)).Store(length);
  }

 private:
  Vals Zeros() const { return Vals(kChains, Constant(0, kFloat, width_)); }

  void Copy(const Ptr& input, const Val& offset, Vals& squares) const {
    Sweep(0, balance_.depth, width_, squares, [&](const Index& k, const Lanes& lanes, Val& sum) {
      const Val y = (input + k).Load(lanes) * (scales_ + offset + k).Load(lanes);
      (out_ + offset + k).Store(y, lanes);
      sum = Fma(y, y, sum);
    });
  }

  void CopyWindow(const Slider& slider, Vals& squares) const {
    const Window& window = kernel_.stage().window.value();
    const Val left = slider.Left(at_.indices[2].value());
    const Val group = at_.indices[3].value() * balance_.depth;
    For(0, window.taps[0], 1, squares, [&](const Val& tap_y) {
      const Ptr row = slider.Row(tap_y);
      For(0, window.taps[1], 1, squares, [&](const Val& tap_x) {
        const Val column = left + tap_x * window.dilations[1];
        const Ptr pixel =
            Select(slider.HasRow(tap_y) & slider.IsInside(column),
                   row + (column * slider.pixel_stride() + group), Filled(0, balance_.depth));
        Copy(pixel, (tap_y * window.taps[1] + tap_x) * balance_.depth, squares);
      });
    });
  }

  // Multiplies the point by `factor`. Returns the sum of each of the first `paired` elements times
  // its neighbour; or, if `paired` is 0, the sum of all the squares.
  Val Rescale(const Val& factor, int64_t paired) const {
    std::vector<int> neighbours(width_);
    for (int i = 0; i < width_; ++i) neighbours[i] = i ^ 1;
    const auto scaled = [&](const Index& k, const Lanes& lanes) {
      const Val y = (out_ + k).Load(lanes) * factor;
      (out_ + k).Store(y, lanes);
      return y;
    };
    Vals sums = Zeros();
    const int64_t whole = paired - paired % width_;
    const int64_t mixed = std::min(paired == whole ? whole : whole + width_, length_);
    Sweep(0, whole, width_, sums, [&](const Index& k, const Lanes& lanes, Val& sum) {
      const Val y = scaled(k, lanes);
      sum = Fma(y, Shuffle(y, {}, neighbours), sum);
    });
    Sweep(whole, mixed, width_, sums, [&](const Index& k, const Lanes& lanes, Val& sum) {
      const Val y = scaled(k, lanes);
      sum = Fma(y, Select(LanesBelow(paired - whole, width_).mask, Shuffle(y, {}, neighbours), 0),
                sum);
    });
    Sweep(mixed, length_, width_, sums, [&](const Index& k, const Lanes& lanes, Val& sum) {
      const Val y = scaled(k, lanes);
      if (paired == 0) sum = Fma(y, y, sum);
    });
    return Total(sums);
  }

  const Kernel& kernel_;
  const Balance& balance_;
  Position at_;
  int width_;
  int64_t length_;
  Ptr out_;
  Ptr scales_;
};

}  // namespace

void Emit(const Kernel& kernel, const Balance& balance) {
  kernel.ForEachRow([&](const Row& row) {
    std::optional<Slider> slider;
    if (kernel.stage().window) slider.emplace(kernel, balance.input, row.position);
    For(row.begin, row.end, 1, [&](const Val& point) {
      For(kernel.first_panel(), kernel.end_panel(), 1, [&](const Val& group) {
        const Position at =
            row.position.With(kernel.point_axis(), {point}).With(kernel.column_axis(), {group});
        Balancer(kernel, balance, at).Emit(slider);
      });
    });
  });
}

}  // namespace pir::cinn
