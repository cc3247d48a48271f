// Matrix products and dense convolutions. A tile of sums stays in registers for the whole depth:
// each step loads a few vectors of weights, and broadcasts one input for each point.
#include <algorithm>

#include "paddle/cinn/codegen/emit.h"
#include "paddle/cinn/codegen/window.h"
#include "paddle/cinn/codegen/words.h"
#include "paddle/runtime/tiles/runs.h"

namespace pir::cinn {
namespace {

constexpr DataType kFloat = DataType::kFloat32;
// A loop's own instructions vanish beside this many multiply-adds.
constexpr int64_t kUnrolledMultiplies = 48;
// Weights larger than this are fetched ahead, as they cannot have stayed in L2.
constexpr int64_t kPrefetchedBytes = 128 << 10;
// While one panel is in use the next is fetched, evenly over all the steps of all the tiles: a
// burst of fetches would stall the core. A step fetches at most a line.
constexpr int64_t kMaxFetchStep = 16;

constexpr int64_t kMinUnfetchedPitch = 256;  // In floats.

class ProductEmitter {
 public:
  ProductEmitter(const Kernel& kernel, const Product& product)
      : kernel_(kernel),
        stage_(kernel.stage()),
        product_(product),
        operands_(product.arithmetic.operands),
        word_(WordType(operands_)),
        words_(FloorDiv(product.depth, product.arithmetic.per_word())),
        tile_(stage_.tile),
        lanes_(kernel.target().lanes),
        group_columns_(FloorDiv(stage_.columns(), product.groups)) {
    if (!product.packed) return;
    const int64_t rows = stage_.taps() * words_.value() / tile_.depth_lanes;
    panel_floats_ = rows * tile_.vectors * lanes_;
    steps_ = product.arithmetic.paired ? rows / 3 : rows;
    const int64_t panels = product.groups * DivideUp(group_columns_.value(), tile_.columns);
    prefetches_ = panels > 1 && panels * panel_floats_ * 4 > kPrefetchedBytes;
  }

  void Emit() {
    const Ptr ahead = Local(DataType::kInt64, 1);
    if (prefetches_) {
      const Val steps = Max(Quotient(kernel_.points(), tile_.points), 1) * steps_;
      fetch_step_ = Min(Quotient(steps + (panel_floats_ - 1), steps), kMaxFetchStep);
    }
    For(kernel_.first_panel(), kernel_.end_panel(), 1, [&](const Val& panel) {
      EnterPanel(panel);
      if (prefetches_) ahead.Store((weights_ + panel_floats_).address());
      if (group_columns_.is_constant()) return EmitPanel(ahead, true);
      // Masked loads are slower, so only the last panel has them.
      IfElse(
          column_ + tile_.columns <= kernel_.Size(stage_.columns()),
          [&] { EmitPanel(ahead, true); }, [&] { EmitPanel(ahead, false); });
    });
  }

 private:
  // Where one point's inputs are. Points share `start` where they can, and then its arithmetic.
  struct Input {
    Ptr At(const Val& k, int64_t plus) const { return start + k * step + step * plus + shift; }

    Ptr start;
    Val shift;
    Val step;
  };

  void EnterPanel(const Val& panel) {
    Val within = panel;
    input_offset_ = column_ = Constant(0, DataType::kInt64);
    if (product_.groups > 1) {
      const int64_t per_group = DivideUp(group_columns_.value(), tile_.columns);
      const Val group = Quotient(panel, per_group);
      within = per_group == 1 ? Constant(0, DataType::kInt64) : panel - group * per_group;
      input_offset_ = group * kernel_.Size(product_.group_step);
      column_ = group * group_columns_.value();
    }
    column_ = column_ + kernel_.PanelStart(within, group_columns_);
    if (product_.packed) weights_ = kernel_.Base(product_.weights, word_) + panel * panel_floats_;
  }

  void EmitPanel(const Ptr& ahead, bool is_whole) {
    columns_.clear();
    for (int64_t start = 0; start < tile_.columns; start += lanes_) {
      columns_.emplace_back(
          start, is_whole ? LanesFor(std::min<int64_t>(lanes_, tile_.columns - start))
                          : LanesBelow(kernel_.Size(stage_.columns()) - column_ - start, lanes_));
    }
    kernel_.ForEachRow([&](const Row& row) {
      std::optional<Slider> slider;
      if (stage_.window) slider.emplace(kernel_, product_.input, row.position, operands_);
      // A lone point takes as long as its sums' latency, and a tile as long as its multiplies.
      const int64_t singles = (tile_.points * tile_.vectors - 1) / std::max(8, 2 * tile_.vectors);
      kernel_.ForEachTile(row, singles, [&](const Val& first, int points) {
        ahead_.reset();
        if (prefetches_ && points == tile_.points) {
          ahead_ = Ptr::FromAddress(ahead.Load(), kFloat);
          ahead.Store((*ahead_ + fetch_step_ * steps_).address());
        }
        EmitTile(row.position.With(kernel_.point_axis(), {first}), points, slider);
      });
    });
  }

  void EmitTile(const Position& start, int points, const std::optional<Slider>& slider) {
    const Position at = start.With(kernel_.column_axis(), {column_});
    if (!product_.packed) weights_ = kernel_.Address(product_.weights, at);
    if (points > 1) FetchResidual(at, points);
    Vals sums(static_cast<size_t>(points) * tile_.vectors, Constant(0, word_, lanes_));
    const bool starts_corrected = operands_ == DataType::kInt8 && tile_.depth_lanes == 1;
    if (starts_corrected) Correct(slider, sums);
    std::vector<Input> inputs;
    if (slider) {
      SumWindow(*slider, at.indices[kernel_.point_axis()].base, sums);
    } else {
      const Ptr first = kernel_.Address(product_.input, at, operands_) + input_offset_;
      const Val stride = kernel_.Size(stage_.views[product_.input].strides[kernel_.point_axis()]);
      for (int i = 0; i < points; ++i) inputs.push_back({first, stride * i, InputStep()});
      product_.arithmetic.paired ? SumPairs(inputs, sums)
                                 : SumDepth(inputs, Constant(0, DataType::kInt64), sums);
    }
    if (tile_.depth_lanes > 1) sums = AddNeighbours(sums);
    if (operands_ == DataType::kInt8 && !starts_corrected) Correct(slider, sums);
    for (Val& sum : sums) sum = Convert(sum, kFloat);
    if (product_.arithmetic.balanced) Unbalance(inputs, sums);
    kernel_.FinishTile(at, sums, columns_);
  }

  // From one word to the next, in elements.
  Val InputStep() const {
    return kernel_.Size(product_.input_step) * product_.arithmetic.per_word();
  }

  // One row of them, for the panel's columns.
  Vals Statistics(const Val& row, DataType dtype) const {
    const Ptr first =
        kernel_.Base(product_.statistics, dtype) + (row * stage_.columns().value() + column_);
    Vals vectors;
    for (const auto& [start, lanes] : columns_) vectors.push_back((first + start).Load({lanes_}));
    return vectors;
  }

  // Makes up for the 128 that is added to each signed byte, in the window's rows that are read.
  void Correct(const std::optional<Slider>& slider, Vals& sums) const {
    Vals totals = slider ? Vals(columns_.size(), Constant(0, word_, lanes_)) : Statistics(0, word_);
    if (slider) {
      slider->ForEachRow(totals, [&](const Val& tap_y, const Ptr& /*row*/) {
        std::ranges::transform(totals, Statistics(tap_y, word_), totals.begin(), std::plus());
      });
    }
    for (size_t i = 0; i < sums.size(); ++i) sums[i] = sums[i] + totals[i % totals.size()];
  }

  // Undoes the scaling of the filters, and then that of the points, which may be far larger.
  void Unbalance(const std::vector<Input>& inputs, Vals& sums) const {
    const Vals filters = Statistics(1, kFloat);
    for (auto sum = sums.begin(); const Input& input : inputs) {
      const Val point = input.At(0, words_.value() + 1).As(kFloat).Load();
      for (const Val& filter : filters) {
        *sum = *sum * filter * point;
        ++sum;
      }
    }
  }

  // A layer that widens its input and adds a residual is short of bandwidth, and its points are too
  // far apart for the hardware to fetch them ahead.
  void FetchResidual(const Position& at, int points) const {
    if (!product_.packed || stage_.columns().value() < 2 * product_.depth.value()) return;
    const auto is_sparse = [&](int view) {
      const Shape& strides = stage_.views[view].strides;
      return strides[kernel_.column_axis()] == 1 &&
             strides[kernel_.point_axis()].bounds().min >= kMinUnfetchedPitch;
    };
    const auto residual = std::ranges::find_if(stage_.nodes, [&](const Node& node) {
      return node.kind == Node::Kind::kLoad && node.dtype == kFloat && is_sparse(node.view);
    });
    if (residual == stage_.nodes.end() || !is_sparse(0)) return;
    for (const int view : {residual->view, 0}) {
      for (int i = 0; i < points; ++i) {
        const Ptr first = kernel_.Address(view, at) +
                          kernel_.Size(stage_.views[view].strides[kernel_.point_axis()]) * i;
        for (const auto& [start, lanes] : columns_) (first + start).Prefetch();
      }
    }
  }

  void SumWindow(const Slider& slider, const Val& x, Vals& sums) const {
    const Window& window = stage_.window.value();
    const int points = static_cast<int>(sums.size()) / tile_.vectors;
    const Val step = InputStep();
    const Val left = slider.Left(x);
    slider.ForEachRow(sums, [&](const Val& tap_y, const Ptr& row) {
      For(0, window.taps[1], 1, sums, [&](const Val& tap_x) {
        const Val column = left + tap_x * window.dilations[1];
        const Ptr first = row + (column * slider.pixel_stride() + input_offset_);
        std::vector<Input> inputs;
        for (int i = 0; i < points; ++i) {
          const int64_t shift = i * window.strides[1];
          Input input{first, slider.pixel_stride() * shift, step};
          if (slider.MayBeOutside(shift, points) ||
              slider.MayBeOutside(shift + window.reach(1) - 1, points)) {
            const Val inside = slider.IsInside(column + shift);
            input = {Select(inside, first + input.shift, Filled(0, words_.value())), 0,
                     product_.input_step == 1 ? step : Select(inside, step, 0)};
          }
          inputs.push_back(input);
        }
        SumDepth(inputs, (tap_y * window.taps[1] + tap_x) * (words_.value() / tile_.depth_lanes),
                 sums);
      });
    });
  }

  // `done` counts the steps of earlier taps.
  void SumDepth(const std::vector<Input>& inputs, const Val& done, Vals& sums) const {
    const Dim steps = FloorDiv(words_, tile_.depth_lanes);
    int64_t unroll = 1;
    if (steps.is_constant()) {
      const int64_t most =
          steps.value() <= 4
              ? 4
              : std::min<int64_t>(DivideUp(kUnrolledMultiplies, std::ssize(sums)), 4);
      for (int64_t n = 2; n <= most; ++n) unroll = steps.value() % n == 0 ? n : unroll;
    }
    const Val weights_step =
        product_.packed ? Val(tile_.vectors * lanes_) : kernel_.Size(product_.weights_step);
    const Ptr weights = weights_ + done * weights_step;
    For(0, kernel_.Size(steps), unroll, sums, [&](const Val& k) {
      const Ptr row = weights + k * weights_step;
      for (int64_t u = 0; u < unroll; ++u) {
        if (ahead_) (*ahead_ + (done + k + u) * fetch_step_).Prefetch();
        Vals w;
        for (int j = 0; j < tile_.vectors; ++j)
          w.push_back(LoadWeights(row + weights_step * u + j * lanes_, j));
        for (size_t i = 0; i < inputs.size(); ++i) {
          const Val x = Broadcast(inputs[i].At(k * tile_.depth_lanes, u * tile_.depth_lanes));
          for (size_t j = 0; j < w.size(); ++j)
            sums[i * w.size() + j] =
                Dot(operands_, x, w[j], sums[i * w.size() + j], kernel_.target());
        }
      }
    });
  }

  // The sums start from the two corrections.
  void SumPairs(const std::vector<Input>& inputs, Vals& sums) const {
    const size_t width = tile_.vectors;
    const auto row = [&](const Val& k, int64_t plus) {
      Vals w;
      const Ptr first = weights_ + k * (tile_.vectors * lanes_);
      for (int j = 0; j < tile_.vectors; ++j)
        w.push_back((first + (plus * tile_.vectors + j) * lanes_).Load({lanes_}));
      return w;
    };
    const auto input = [&](size_t i, const Val& k, int64_t plus) {
      return inputs[i].At(k, plus).As(word_).Load();
    };
    // Updates each point's sums from its input at `k + plus`.
    const auto update = [&](const Val& k, int64_t plus, const Vals& w, const auto& combine) {
      for (size_t i = 0; i < inputs.size(); ++i) {
        const Val x = input(i, k, plus);
        for (size_t j = 0; j < width; ++j)
          sums[i * width + j] = combine(x, w[j], sums[i * width + j]);
      }
    };
    const auto dot = [&](const Val& x, const Val& w, const Val& sum) {
      return InPlace(Dot(operands_, x, w, sum, kernel_.target()), x, w);
    };

    update(0, words_.value(), Statistics(0, word_),
           [](const Val& x, const Val& w, const Val& /*sum*/) { return x + w; });
    For(0, steps_, 1, sums, [&](const Val& k) {
      if (ahead_) (*ahead_ + k * fetch_step_).Prefetch();
      const Vals w0 = row(k * 3, 0);
      const Vals w1 = row(k * 3, 1);
      for (size_t i = 0; i < inputs.size(); ++i) {
        const Val x0 = input(i, k * 2, 0);
        const Val x1 = input(i, k * 2, 1);
        Val a = x0;
        Val b = x1;
        for (size_t j = 0; j < width; ++j) {
          a = AddWords(operands_, tile_.differences ? a : x0, w1[j]);
          b = AddWords(operands_, tile_.differences ? b : x1, w0[j]);
          sums[i * width + j] = dot(a, b, sums[i * width + j]);
        }
      }
      update(k, 2 * steps_, row(k * 3, 2), dot);
    });
    for (int64_t k = 3 * steps_; k < words_.value(); ++k) update(0, k, row(0, k), dot);
  }

  Val LoadWeights(const Ptr& address, int vector) const {
    if (product_.packed || !group_columns_.is_constant()) {
      return address.Load(product_.packed ? Lanes{lanes_} : columns_[vector].second);
    }
    const int64_t used = tile_.columns - columns_[vector].first;
    return address.Load(used >= lanes_ ? Lanes{lanes_} : LanesBelow(used, lanes_));
  }

  // The `depth_lanes` inputs at `address`, again and again.
  Val Broadcast(const Ptr& address) const {
    if (tile_.depth_lanes == 2) {
      return Reinterpret(Splat(address.As(DataType::kFloat64).Load(), lanes_ / 2), word_);
    }
    std::vector<int> indices(lanes_);
    for (int i = 0; i < lanes_; ++i) indices[i] = i % tile_.depth_lanes;
    return Shuffle(address.As(word_).Load({tile_.depth_lanes}), {}, indices);
  }

  // Adds up the lanes that hold parts of one sum.
  Vals AddNeighbours(const Vals& sums) const {
    std::vector<int> even(lanes_);
    std::vector<int> odd(lanes_);
    for (int i = 0; i < lanes_; ++i) odd[i] = (even[i] = 2 * i) + 1;
    Vals all;
    for (auto first = sums.begin(); first != sums.end(); first += tile_.vectors) {
      Vals vectors(first, first + tile_.vectors);
      for (int shared = tile_.depth_lanes; shared > 1; shared /= 2) {
        Vals halved;
        for (size_t j = 0; j < vectors.size(); j += 2) {
          const Val& next = vectors[std::min(j + 1, vectors.size() - 1)];
          halved.push_back(Shuffle(vectors[j], next, even) + Shuffle(vectors[j], next, odd));
        }
        vectors = halved;
      }
      all.insert(all.end(), vectors.begin(), vectors.begin() + std::ssize(columns_));
    }
    return all;
  }

  const Kernel& kernel_;
  const Stage& stage_;
  const Product& product_;
  DataType operands_;
  DataType word_;
  Dim words_;  // Of one tap's depth.
  const Tile& tile_;
  int lanes_;
  Dim group_columns_;
  int64_t panel_floats_ = 0;
  int64_t steps_ = 0;  // Of the loops over one panel.
  bool prefetches_ = false;
  Val fetch_step_;  // In floats.

  // Of the current panel.
  Val column_;
  Val input_offset_;
  Ptr weights_;
  std::vector<std::pair<int64_t, Lanes>> columns_;
  std::optional<Ptr> ahead_;  // Of the current tile.
};

}  // namespace

void Emit(const Kernel& kernel, const Product& product) { ProductEmitter(kernel, product).Emit(); }

}  // namespace pir::cinn
