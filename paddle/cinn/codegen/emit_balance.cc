// Prepares the points of a balanced product; see stages/arithmetic.h.
#include <algorithm>

#include "paddle/cinn/codegen/emit.h"
#include "paddle/cinn/codegen/window.h"
#include "paddle/cinn/codegen/words.h"

namespace pir::cinn {
namespace {

constexpr DataType kFloat = DataType::kFloat32;
constexpr int kChains = 4;
constexpr int64_t kMaxUnrolledVectors = 16;
// A sum of squares is trusted between 1 / kSafe and kSafe. Scaling by kRescue brings any other
// finite point into that range.
constexpr double kSafe = 0x1p100;
constexpr double kRescue = 0x1p90;
// The finest step of int16, whose reciprocal is still finite.
constexpr double kMinStep = 0x1p-120;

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
  Balancer(const Kernel& kernel, const Balance& balance, const Position& at,
           const std::optional<Slider>& slider)
      : kernel_(kernel),
        balance_(balance),
        at_(at),
        slider_(slider),
        width_(kernel.target().lanes),
        length_(balance.depth * kernel.stage().taps()),
        out_(kernel.Address(0, at, balance.arithmetic.operands)),
        scales_(kernel.Address(balance.scales, at)) {}

  // The first pass over the point. Returns the sum of its squares and, for int16, one more number.
  Vals Measure() const { return IsFloat() ? Vals{CopyFloats()} : MeasureStep({}); }
  void Finish(const Vals& measures) const { IsFloat() ? ScaleFloats(measures) : Round(measures); }

 private:
  // The inputs at an index within a tap, times their scales.
  using Reader = FunctionRef<Val(const Index&, const Lanes&)>;

  bool IsFloat() const { return balance_.arithmetic.operands == kFloat; }
  Vals Zeros(DataType dtype = kFloat) const { return Vals(kChains, Constant(0, dtype, width_)); }

  // Calls `body(reader, where the tap goes)` for each tap.
  void ForEachTap(Vals& state, FunctionRef<void(Reader, const Ptr&)> body) const {
    const auto visit = [&](const Ptr& input, const Val& offset) {
      const auto read = [&](const Index& k, const Lanes& lanes) {
        return (input + k).Load(lanes) * (scales_ + offset + k).Load(lanes);
      };
      body(read, out_ + offset);
    };
    if (!slider_) return visit(kernel_.Address(balance_.input, at_), 0);
    const Window& window = kernel_.stage().window.value();
    const Val left = slider_->Left(at_.indices[2].value());
    const Val group = at_.indices[3].value() * balance_.depth;
    For(0, window.taps[0], 1, state, [&](const Val& tap_y) {
      const Ptr row = slider_->Row(tap_y);
      For(0, window.taps[1], 1, state, [&](const Val& tap_x) {
        const Val column = left + tap_x * window.dilations[1];
        visit(Select(slider_->HasRow(tap_y) & slider_->IsInside(column),
                     row + (column * slider_->pixel_stride() + group), Filled(0, balance_.depth)),
              (tap_y * window.taps[1] + tap_x) * balance_.depth);
      });
    });
  }

  // `state` starts with a sum of squares. If that is not to be trusted, `measure(factor)` gives the
  // state of the point times a factor. Returns what the point has then been divided by.
  static Val Rescue(Vals& state, FunctionRef<Vals(const Val&)> measure) {
    state.push_back(Constant(1, kFloat));
    const auto is_unsafe = [&] {
      return Equal(state.back(), 1) & ~((state[0] > 1 / kSafe) & (state[0] < kSafe));
    };
    While(state, is_unsafe, [&] {
      const Val factor = Select(state[0] < 1, Constant(kRescue, kFloat), 1 / kRescue);
      state = measure(factor);
      state.push_back(1 / factor);
    });
    return state.back();
  }

  Val CopyFloats() const {
    Vals sums = Zeros();
    ForEachTap(sums, [&](Reader read, const Ptr& out) {
      Sweep(0, balance_.depth, width_, sums, [&](const Index& k, const Lanes& lanes, Val& sum) {
        const Val y = read(k, lanes);
        (out + k).Store(y, lanes);
        sum = Fma(y, y, sum);
      });
    });
    return Total(sums);
  }

  void ScaleFloats(Vals state) const {
    const Val divisor = Rescue(state, [&](const Val& factor) { return Vals{Rescale(factor, 0)}; });

    // Half the exponent gives a power of two near the length, and scaling by that is exact.
    const Val exponent = ((Reinterpret(state[0], DataType::kInt32) >> 1) + 0x1fc00000) & 0x7f800000;
    const Val length = Select(Equal(state[0], 0), 0, Reinterpret(exponent, kFloat) * divisor);
    const Val twice = Rescale(Reinterpret(0x7f000000 - exponent, kFloat), length_ / 3 * 2);
    (out_ + length_).Store(twice * -0.5);
    (out_ + (length_ + 1)).Store(length);
  }

  void Round(Vals state) const {
    const Val divisor = Rescue(state, [&](const Val& factor) { return MeasureStep(factor); });
    const Val step = Max(kMinStep, Intrinsic("sqrt", state[1]) * (divisor * 0x1p-15));
    const Val factor = 1 / step;
    Vals no_state;
    ForEachTap(no_state, [&](Reader read, const Ptr& out) {
      const auto rounded = [&](const Index& k, int64_t count) {
        if (count <= 0) return Constant(0, kFloat, width_);
        return Fma(read(k, count < width_ ? LanesBelow(count, width_) : Lanes{width_}), factor,
                   kRoundingShift);
      };
      const auto store = [&](const Index& k, int64_t count) {
        const Val words =
            JoinLowHalves(rounded(k, count), rounded({k.base, k.plus + width_}, count - width_));
        (out + k).As(DataType::kInt32).Store(words, {width_});
      };
      const int64_t depth = balance_.depth;
      const int64_t looped =
          depth > kMaxUnrolledVectors * width_ ? depth - depth % (4 * width_) : 0;
      For(0, looped, 4 * width_, [&](const Val& k) {
        for (const int64_t plus : {0, 2 * width_}) store({k, plus}, 2 * width_);
      });
      for (int64_t k = looped; k < depth; k += 2 * width_) store({0, k}, depth - k);
    });
    const Ptr words = out_.As(DataType::kInt32);
    if (balance_.arithmetic.paired) (words + length_ / 2).Store(-SumOfPairs(words));
    // An infinity or NaN among the inputs gives NaN.
    (words + (length_ / 2 + 1)).As(kFloat).Store(step + state[0] * 0);
  }

  // The sum of the squares of the point times `factor`, if given, and the square of 2^15 steps.
  // No element's square exceeds the largest of the partial sums.
  Vals MeasureStep(const Val& factor) const {
    Vals sums = Zeros();
    ForEachTap(sums, [&](Reader read, const Ptr& /*out*/) {
      Sweep(0, balance_.depth, width_, sums, [&](const Index& k, const Lanes& lanes, Val& sum) {
        const Val y = factor ? read(k, lanes) * factor : read(k, lanes);
        sum = Fma(y, y, sum);
      });
    });
    const Val total = Total(sums);
    const Val peak = FoldLanes(Max(Max(sums[0], sums[1]), Max(sums[2], sums[3])),
                               [](const Val& a, const Val& b) { return Max(a, b); });
    const auto weight = [](double limit) { return 0x1p30 / (limit * limit); };
    return {total, Max(peak * weight(balance_.arithmetic.MaxElement()),
                       total * weight(balance_.arithmetic.MaxLength(length_)))};
  }

  Val SumOfPairs(const Ptr& words) const {
    const int64_t paired = length_ / 2 / 3 * 2;
    std::vector<int> partners(width_, width_);  // An odd lane has none, so each pair counts once.
    for (int i = 0; i < width_; i += 2) partners[i] = i + 1;
    Vals sums = Zeros(DataType::kInt32);
    const Val zero = sums[0];
    Sweep(0, paired, width_, sums, [&](const Index& k, const Lanes& lanes, Val& sum) {
      const Val all = (words + k).Load({width_});
      const Val used = lanes.mask ? Select(lanes.mask, all, 0) : all;
      sum = Dot(DataType::kInt16, used, Shuffle(all, zero, partners), sum, kernel_.target());
    });
    return Total(sums);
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
  const std::optional<Slider>& slider_;
  int width_;
  int64_t length_;
  Ptr out_;
  Ptr scales_;
};

}  // namespace

void Emit(const Kernel& kernel, const Balance& balance) {
  // The second pass waits for the sum of the first, so a few points take each pass together.
  const int64_t batch = std::clamp<int64_t>(2048 / (balance.depth * kernel.stage().taps()), 1, 16);
  const Ptr kept = Local(kFloat, 2 * batch);
  kernel.ForEachRow([&](const Row& row) {
    std::optional<Slider> slider;
    if (kernel.stage().window) slider.emplace(kernel, balance.input, row.position);
    For(kernel.first_panel(), kernel.end_panel(), 1, [&](const Val& group) {
      const Position start = row.position.With(kernel.column_axis(), {group});
      For(row.begin, row.end, batch, [&](const Val& first) {
        const auto each = [&](FunctionRef<void(const Balancer&, const Ptr&)> body) {
          For(0, Min(row.end - first, batch), 1, [&](const Val& i) {
            body({kernel, balance, start.With(kernel.point_axis(), {first + i}), slider},
                 kept + i * 2);
          });
        };
        Vals measures;
        each([&](const Balancer& point, const Ptr& slot) {
          measures = point.Measure();
          for (int j = 0; j < std::ssize(measures); ++j) (slot + j).Store(measures[j]);
        });
        each([&](const Balancer& point, const Ptr& slot) {
          for (int j = 0; j < std::ssize(measures); ++j) measures[j] = (slot + j).Load();
          point.Finish(measures);
        });
      });
    });
  });
}

}  // namespace pir::cinn
