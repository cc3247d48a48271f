#include "paddle/dialect/pd_op/sequence.h"

#include "paddle/dialect/prim/recurrence.h"
#include "paddle/kernels/recurrent_cell.h"

namespace pir::pd {
namespace {

// Lays parameters out as prim.recurrence takes them. The units that fill up the last block have
// zeros for all their weights, so they touch no other.
struct Blocking {
  int gates;
  Dim hidden;

  Dim blocks() const { return CeilDiv(hidden, kRecurrenceBlock); }
  Var Fill(const Var& x, int64_t axis) const {
    return nd::Pad(x, axis, 0, blocks() * kRecurrenceBlock - hidden);
  }
  // [gates * hidden, columns] => [blocks, gates, block, columns]
  Var Arrange(const Var& w, const Dim& columns) const {
    RequireEqual(w.dim(0), gates * hidden, "a weight must have ", gates * hidden, " rows, not ", w);
    RequireEqual(w.numel(), w.dim(0) * columns, "a weight must have ", columns, " columns, not ",
                 w);
    const Var filled = Fill(nd::Reshape(nd::Widen(w), {gates, hidden, columns}), 1);
    return nd::SwapAxes(nd::Reshape(filled, {gates, blocks(), kRecurrenceBlock, columns}), 0, 1);
  }
};

// `weights` and `biases` alternate between those of the input and those of the state.
std::tuple<Var, Var> RunLayer(const Var& x, std::span<const Var> weights,
                              std::span<const Var> biases, const Var& states, const Var& lengths,
                              const std::string& mode) {
  const Blocking blocking{GateCount(ParseCell(mode)), states.dim(-1)};
  const auto stacked = [&](std::span<const Var> list, size_t first, const Dim& columns) {
    Vars parts;
    for (size_t i = first; i < list.size(); i += 2) {
      parts.push_back(blocking.Arrange(list[i], columns));
    }
    return nd::Stack(parts, 0);
  };
  const Var input_bias = nd::Squeeze(stacked(biases, 0, 1), -1);
  const Dim units = input_bias.numel();
  const Var projection = nd::Reshape(stacked(weights, 0, x.dim(2)), {units, x.dim(2)});
  const Var projected =
      nd::Matmul(x, nd::SwapAxes(projection, 0, 1)) + nd::Reshape(input_bias, {units});
  Shape shape = input_bias.shape();
  shape.insert(shape.begin(), {x.dim(0), x.dim(1)});

  const Var recurrent = blocking.Fill(stacked(weights, 1, blocking.hidden), -1);
  const auto [out, last] = prim::Recurrence(
      nd::Reshape(projected, shape), nd::MoveAxis(recurrent, -1, 2),
      nd::Squeeze(stacked(biases, 1, 1), -1), blocking.Fill(states, -1), lengths, mode);
  return {nd::Reshape(nd::Slice(out, -1, 0, blocking.hidden),
                      {x.dim(0), x.dim(1), out.dim(2) * blocking.hidden}),
          nd::Slice(last, -1, 0, blocking.hidden)};
}

}  // namespace

std::tuple<Var, Var, Vars> Rnn(const Var& x, const Vars& pre_state, const Vars& weight_list,
                               const Var& sequence_length, const Var& /*dropout_state_in*/,
                               bool is_bidirec, int64_t hidden_size, int64_t num_layers,
                               const std::string& mode) {
  RequireRank(x, 3, "the input");
  const int64_t directions = is_bidirec ? 2 : 1;
  PIR_REQUIRE(num_layers > 0 && Dim(num_layers) * directions * 4 == std::ssize(weight_list),
              weight_list.size(), " weights and biases do not suit ", num_layers, " layers");
  PIR_REQUIRE(std::ssize(pre_state) == StateCount(ParseCell(mode)), pre_state.size(),
              " initial states do not suit ", mode);
  const Var initial = nd::Widen(nd::Stack(pre_state, 0));
  const Shape expected = {num_layers * directions, x.dim(1), hidden_size};
  RequireRank(pre_state[0], 3, "an initial state");
  for (int i = 0; i < 3; ++i) {
    RequireEqual(initial.dim(i + 1), expected[i], "an initial state must be ", expected, ", not ",
                 pre_state[0]);
  }
  const Var states = nd::Reshape(initial, {initial.dim(0), expected[0], expected[1], expected[2]});
  const Var lengths = sequence_length
                          ? nd::Cast(nd::Reshape(sequence_length, {x.dim(1)}), DataType::kInt64)
                          : Var();

  const std::span<const Var> all = weight_list;
  Var out = nd::Widen(x);
  Vars finals(num_layers);
  for (int64_t layer = 0; layer < num_layers; ++layer) {
    const size_t count = 2 * directions;
    std::tie(out, finals[layer]) = RunLayer(
        out, all.subspan(layer * count, count), all.subspan((num_layers + layer) * count, count),
        nd::Slice(states, 1, layer * directions, directions), lengths, mode);
  }
  const Var last = nd::Cast(nd::Concat(finals, 1), x.dtype());
  Vars state;
  for (int64_t i = 0; i < std::ssize(pre_state); ++i) {
    state.push_back(nd::Squeeze(nd::Slice(last, 0, i, 1), 0));
  }
  return {nd::Cast(out, x.dtype()), Var(), state};
}

std::tuple<Meta, Meta> ViterbiDecodeInferMeta(const Var& potentials, const Var& transition_params,
                                              const Var& lengths, bool include_bos_eos_tag) {
  RequireRank(potentials, 3, "potentials");
  RequireRank(transition_params, 2, "transition_params");
  const Dim& batch = potentials.dim(0);
  const Dim& tags = potentials.dim(2);
  RequireAtLeast(potentials.dim(1), 1, "the potentials ", potentials, " have no time steps");
  RequireAtLeast(tags, include_bos_eos_tag ? 2 : 1, "there are too few tags in ", potentials);
  PIR_REQUIRE(transition_params.dtype() == potentials.dtype(), potentials, " and ",
              transition_params, " differ in dtype");
  for (const Dim& extent : transition_params.shape()) {
    RequireEqual(extent, tags, "the transitions ", transition_params, " do not suit ", tags,
                 " tags");
  }
  PIR_REQUIRE(IsInteger(lengths.dtype()), "lengths must be integers, not ", lengths);
  RequireEqual(lengths.numel(), batch, "the lengths ", lengths, " do not suit ", potentials);
  return {{potentials.dtype(), {batch}}, {DataType::kInt64, {batch, UnknownExtent()}}};
}

}  // namespace pir::pd
