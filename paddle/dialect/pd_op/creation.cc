#include "paddle/dialect/pd_op/creation.h"

#include <cmath>

#include "paddle/dialect/nd/math.h"

namespace pir::pd {
namespace {

constexpr DataType kExact = DataType::kFloat64;

// The one element of `x`, if it is sure to be a whole number.
std::optional<Dim> WholeNumber(const Var& x) {
  if (IsInteger(x.dtype()) || x.known_elements()) return Elements(nd::Reshape(x, {}))[0];
  if (!x.is_constant()) return std::nullopt;
  const double value = nd::Reshape(x, {}).tensor().At(0).ToDouble();
  return value == std::trunc(value) ? std::optional<Dim>(ToInteger(value)) : std::nullopt;
}

Dim RangeLength(const Var& start, const Var& end, const Var& step) {
  PIR_REQUIRE(nd::Reshape(step, {}).tensor().At(0).ToDouble() != 0, "the step must not be 0");
  const std::optional<Dim> first = WholeNumber(start);
  const std::optional<Dim> last = WholeNumber(end);
  const std::optional<Dim> stride = WholeNumber(step);
  if (first && last && stride) {
    const Dim distance = IfNegative(*stride, *first - *last, *last - *first);
    return Max(CeilDiv(distance, Max(*stride, -*stride)), 0);
  }
  const Var steps = nd::Reshape((nd::Widen(end) - start) / step, {});
  return Max(Elements(nd::Cast(nd::Map(ScalarOp::kCeil, {steps}), DataType::kInt64))[0], 0);
}

}  // namespace

Var FullBatchSizeLike(const Var& input, const Ints& shape, DataType dtype, const Scalar& value,
                      int64_t input_dim_idx, int64_t output_dim_idx) {
  Shape extents = ToShape(shape);
  extents[NormalizeAxis(output_dim_idx, std::ssize(shape))] = input.dim(input_dim_idx);
  return nd::Full(extents, value, dtype);
}

Var AssignValue(const Var& /*output*/, const Ints& shape, DataType dtype, const Scalars& values) {
  PIR_REQUIRE(Product(ToShape(shape)) == std::ssize(values), values.size(),
              " values do not fill the shape ", shape);
  return Var(Tensor::Of(dtype, shape, values));
}

Var Arange(const Var& start, const Var& end, const Var& step, DataType dtype) {
  const DataType operands = nd::Widen(start).dtype();
  Var values = nd::Iota(RangeLength(start, end, step), operands);
  if (!nd::IsLiteral(step, 1)) values = values * nd::Item(step, operands);
  if (!nd::IsLiteral(start, 0)) values = values + nd::Item(start, operands);
  return nd::Cast(values, dtype == DataType::kUndefined ? start.dtype() : dtype);
}

// Each half counts from its own end, so that both ends are exact.
Var Linspace(const Var& start, const Var& stop, const Dim& number, DataType dtype) {
  RequireAtLeast(number, 0, "the number of points must not be negative, but is ", number);
  const Var first = nd::Cast(nd::Item(start, dtype), kExact);
  const Var last = nd::Cast(nd::Item(stop, dtype), kExact);
  const Var intervals = nd::FromDim(Max(number - 1, 1), kExact);
  const Var step = (last - first) / intervals;
  const Var i = nd::Iota(number, kExact);
  const Var is_early = i < nd::FromDim(Max(FloorDiv(number, 2), 1), kExact);
  return nd::Cast(nd::Where(is_early, first + step * i, last - step * (intervals - i)), dtype);
}

Var Logspace(const Var& start, const Var& stop, const Dim& num, const Var& base, DataType dtype) {
  const Var exponents = Linspace(nd::Cast(start, dtype), nd::Cast(stop, dtype), num, kExact);
  return nd::Cast(nd::Pow(nd::Item(base, dtype), exponents), dtype);
}

Vars Meshgrid(const Vars& inputs) {
  PIR_REQUIRE(inputs.size() <= Tensor::kMaxRank, inputs.size(), " axes are too many for a grid");
  Shape shape;
  for (const Var& x : inputs) {
    PIR_REQUIRE(x.rank() <= 1, "each input must be a vector or a scalar, not ", x);
    shape.push_back(x.numel());
  }
  const int rank = static_cast<int>(inputs.size());
  Vars grids;
  for (int axis = 0; axis < rank; ++axis) {
    grids.push_back(nd::BroadcastTo(nd::AlongAxis(inputs[axis], axis, rank), shape));
  }
  return grids;
}

Var OneHot(const Var& x, const Dim& num_classes) {
  const Var classes = nd::Iota(num_classes, DataType::kInt32);
  // Taking each class from the list refuses those that are out of range.
  const Var checked = nd::Take(classes, x, 0);
  return nd::Cast(nd::Equal(nd::Unsqueeze(checked, -1), classes), DataType::kFloat32);
}

Var SequenceMask(const Var& x, const Dim& max_len, DataType out_dtype) {
  Dim length = max_len;
  if (max_len.bounds().max < 0) {
    const Var longest = nd::Reduce(ScalarOp::kMax, nd::Flatten(x), {0});
    length = Max(Elements(nd::Cast(longest, DataType::kInt64))[0], 0);
  }
  return nd::Cast(nd::Iota(length, DataType::kInt64) < nd::Unsqueeze(x, -1), out_dtype);
}

}  // namespace pir::pd
