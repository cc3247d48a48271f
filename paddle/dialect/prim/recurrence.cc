#include "paddle/dialect/prim/recurrence.h"

#include "paddle/kernels/recurrent_cell.h"

namespace pir::prim {

std::tuple<Meta, Meta> RecurrenceInferMeta(const Var& inputs, const Var& weights, const Var& bias,
                                           const Var& states, const Var& lengths,
                                           const std::string& mode) {
  const Cell cell = ParseCell(mode);
  const Dim& time = inputs.dim(0);
  const Dim& batch = inputs.dim(1);
  const Dim& directions = inputs.dim(2);
  const Dim& blocks = inputs.dim(3);
  const Dim hidden = blocks * kRecurrenceBlock;
  const auto require = [](const Var& x, const Meta& meta, std::string_view name) {
    PIR_REQUIRE(x.dtype() == meta.dtype && x.rank() == meta.shape.size(), name, " must be ", meta,
                ", not ", x);
    for (int i = 0; i < x.rank(); ++i) {
      RequireEqual(x.dim(i), meta.shape[i], name, " must be ", meta, ", not ", x);
    }
  };
  const DataType dtype = inputs.dtype();
  const int gates = GateCount(cell);
  const Meta state{dtype, {StateCount(cell), directions, batch, hidden}};
  require(inputs, {dtype, {time, batch, directions, blocks, gates, kRecurrenceBlock}},
          "the inputs");
  require(weights, {dtype, {directions, blocks, hidden, gates, kRecurrenceBlock}}, "the weights");
  require(bias, {dtype, {directions, blocks, gates, kRecurrenceBlock}}, "the bias");
  require(states, state, "the states");
  if (lengths) require(lengths, {DataType::kInt64, {batch}}, "the lengths");
  return {{dtype, {time, batch, directions, hidden}}, state};
}

}  // namespace pir::prim
