// Shape arithmetic: primitives applied to tensors of dim expressions. Those cast to a float may be
// moved about, but not computed with, since that would round.
#include <algorithm>
#include <numeric>

#include "paddle/dialect/prim/prim.h"

namespace pir::prim {
namespace {

// Appends the elements of `x` to `table`, and returns a tensor of their positions there.
std::optional<Var> Tabulate(const Var& x, Shape& table) {
  const std::optional<Shape> elements = x.known_elements();
  if (!elements) return std::nullopt;
  const Tensor positions = Tensor::Empty(DataType::kInt64, ToInts(x.shape()));
  std::iota(positions.span<int64_t>().begin(), positions.span<int64_t>().end(), std::ssize(table));
  table.insert(table.end(), elements->begin(), elements->end());
  return Var(positions);
}

std::optional<Dim> ApplyToDims(ScalarOp fn, const Dim& a, const Dim& b) {
  // A divisor that may be zero stays with the kernel, which reports it.
  const bool divisible = b.bounds().min > 0;
  switch (fn) {
    case ScalarOp::kAdd:
      return a + b;
    case ScalarOp::kSub:
      return a - b;
    case ScalarOp::kMul:
      return a * b;
    case ScalarOp::kMin:
      return Min(a, b);
    case ScalarOp::kMax:
      return Max(a, b);
    case ScalarOp::kNeg:
      return -a;
    case ScalarOp::kDiv:
      if (a.bounds().min < 0) return std::nullopt;
      [[fallthrough]];
    case ScalarOp::kFloorDiv:
      return divisible ? std::optional(FloorDiv(a, b)) : std::nullopt;
    case ScalarOp::kRem:
      return divisible ? std::optional(Mod(a, b)) : std::nullopt;
    default:
      return std::nullopt;
  }
}

}  // namespace

// An index map only moves elements, so its kernel can move their positions instead.
std::optional<Shape> MovedElements(const OpRecord& op, const Arguments& arguments,
                                   const Meta& meta) {
  Shape table;
  Arguments moved = arguments;
  auto* list = std::get_if<Vars>(moved.data());
  for (Var& x : list != nullptr ? std::span(*list) : std::span(&std::get<Var>(moved[0]), 1)) {
    const std::optional<Var> positions = Tabulate(x, table);
    if (!positions) return std::nullopt;
    x = *positions;
  }
  if (!AllConstant(moved)) return std::nullopt;
  const Tensor result = RunKernel(op, moved, {{{DataType::kInt64, meta.shape}}})[0][0].tensor();
  Shape elements;
  for (const int64_t position : result.span<int64_t>()) elements.push_back(table[position]);
  return elements;
}

std::optional<Shape> MapElements(const OpRecord& /*op*/, const Arguments& arguments,
                                 const Meta& meta) {
  if (!IsInteger(meta.dtype)) return std::nullopt;
  const int64_t count = Product(meta.shape).value();
  std::vector<Shape> operands;
  for (const Var& x : std::get<Vars>(arguments[0])) {
    std::optional<Shape> elements = x.known_elements();
    if (elements && elements->size() == 1) elements = Shape(count, elements->front());
    if (!elements || std::ssize(*elements) != count) return std::nullopt;
    operands.push_back(*elements);
  }
  Shape result;
  for (int64_t i = 0; i < count; ++i) {
    const std::optional<Dim> element =
        ApplyToDims(std::get<ScalarOp>(arguments[1]), operands.front()[i], operands.back()[i]);
    if (!element) return std::nullopt;
    result.push_back(*element);
  }
  return result;
}

std::optional<Shape> CastElements(const OpRecord& /*op*/, const Arguments& arguments,
                                  const Meta& /*meta*/) {
  const Var& x = std::get<Var>(arguments[0]);
  return IsInteger(x.dtype()) ? x.known_elements() : std::nullopt;
}

std::optional<Shape> DimsElements(const OpRecord& /*op*/, const Arguments& arguments,
                                  const Meta& /*meta*/) {
  return std::get<Shape>(arguments[0]);
}

std::optional<Shape> ReduceElements(const OpRecord& /*op*/, const Arguments& arguments,
                                    const Meta& meta) {
  const std::optional<Shape> elements = std::get<Var>(arguments[0]).known_elements();
  if (!elements || elements->empty() || !IsInteger(meta.dtype) || Product(meta.shape) != 1)
    return std::nullopt;
  Dim result = elements->front();
  for (const Dim& element : std::span(*elements).subspan(1)) {
    const std::optional<Dim> next = ApplyToDims(std::get<ScalarOp>(arguments[1]), result, element);
    if (!next) return std::nullopt;
    result = *next;
  }
  return Shape{result};
}

}  // namespace pir::prim
