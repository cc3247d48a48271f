#include "paddle/cinn/gpu/codegen/item.h"

#include <algorithm>

namespace pir::cinn {
namespace {

using Kind = Node::Kind;
using enum DataType;

// PTX has no vectors of bytes.
bool HasVectors(DataType dtype) { return SizeOf(dtype) >= 4 || IsHalf(dtype); }

}  // namespace

StageContext::StageContext(const MappedStage& of, const std::vector<Storage>& places,
                           const ThreadCode& into)
    : mapped(of), storage(places), code(into), maps(of.stage.nodes, kGpuTarget) {
  const Stage& stage = mapped.stage;
  const int axis = mapped.lane_axis();
  for (const Node& node : stage.nodes) {
    bool differs = node.kind == Kind::kAnchor && !stage.folds_lanes;
    for (const int operand : node.operands) differs = differs || varies[operand];
    if (node.view >= 0 && mapped.lanes > 1) {
      const View& view = stage.views[node.view];
      differs = differs || (view.strides[axis] != 0 && view.divisors[axis] % mapped.lanes != 0);
    }
    varies.push_back(differs);
  }
}

Item::Item(const StageContext& context, Vals indices, Vals anchor)
    : context_(context),
      mapped_(context.mapped),
      stage_(mapped_.stage),
      code_(context.code),
      indices_(std::move(indices)),
      anchor_(std::move(anchor)) {}

Val Item::Evaluate(int node, int lane) {
  if (!context_.varies[node]) lane = 0;
  if (const auto known = values_.find({node, lane}); known != values_.end()) return known->second;
  const Val value = Compute(node, lane);
  return values_[{node, lane}] = value;
}

Val Item::Compute(int index, int lane) {
  const Node& node = stage_.nodes[index];
  const auto evaluate = [&](int operand) { return Evaluate(operand, lane); };
  switch (node.kind) {
    case Kind::kAnchor:
      return code_.Rounded(anchor_[lane], node.dtype);
    case Kind::kLoad:
    case Kind::kGather:
      return Read(index, lane);
    case Kind::kLiteral:
      if (node.number.is_constant()) return Constant(node.literal, InRegisters(node.dtype));
      return Reinterpret(code_.Number(node.number), kFloat32);
    case Kind::kIndex: {
      const DataType wide = node.dtype == kInt32 ? kInt32 : kInt64;
      Val position = code_.Number(node.number, wide);
      if (node.view >= 0)
        position = position + Convert(Offset(stage_.views[node.view], lane), wide);
      return code_.Rounded(Convert(position, InRegisters(node.dtype)), node.dtype);
    }
    case Kind::kCast:
      if (!IsHalf(node.dtype)) return context_.maps.EmitCast(node, evaluate);
      return code_.Rounded(Convert(evaluate(node.operands[0]), kFloat32), node.dtype);
    case Kind::kMap:
      break;
  }
  const auto fail_if = [&](const Val& condition) { FailIf(condition); };
  return code_.Rounded(context_.maps.Emit(node, evaluate, fail_if), node.dtype);
}

// The terms may wrap around, but their sum is within a buffer, and so fits.
Val Item::Offset(const View& view, int lane) const {
  Val offset = code_.Number(view.offset);
  if (view.buffer >= 0) offset = offset - context_.storage[view.buffer].origin;
  for (int axis = 0; axis < std::ssize(indices_); ++axis) {
    if (view.strides[axis] == 0) continue;
    const Val index = indices_[axis] + (axis == mapped_.lane_axis() ? lane : 0);
    offset = offset + Quotient(index, view.divisors[axis]) * code_.Number(view.strides[axis]);
  }
  return offset;
}

// What must not be read is replaced by the first element, which even an empty buffer has room for.
Val Item::Read(int index, int lane) {
  const Node& node = stage_.nodes[index];
  const View& view = stage_.views[node.view];
  const ThreadCode::Memory& memory = context_.storage[view.buffer].memory;
  const bool is_vector = context_.varies[index] && HasVectors(memory.dtype) &&
                         (node.operands.empty() || !context_.varies[node.operands[0]]) &&
                         mapped_.is_vector[node.view];
  const int first = is_vector ? 0 : lane;
  Val offset = Offset(view, first);
  Val is_valid = Constant(1, kBool);
  if (node.kind == Kind::kGather) {
    const Val position = Convert(Evaluate(node.operands[0], lane), kInt64);
    is_valid = InRange(position, code_.Number(node.number, kInt64));
    FailIf(~is_valid);
    offset = offset + Convert(position, kInt32) * code_.Number(node.step);
  } else if (!node.operands.empty()) {
    is_valid = Evaluate(node.operands[0], lane);
  }
  const Vals values =
      code_.Load(memory, Select(is_valid, offset, 0), is_vector ? mapped_.lanes : 1);
  for (int i = 0; i < std::ssize(values); ++i)
    values_[{index, first + i}] =
        node.kind == Kind::kLoad ? Select(is_valid, values[i], 0) : values[i];
  return values_.at({index, lane});
}

void Item::FailIf(const Val& condition) const {
  If(condition, [&] { code_.Store(code_.Status(), Constant(0, kInt32), {Constant(1, kInt32)}); });
}

void Item::Finish() {
  Vals values;
  for (int lane = 0; lane < (stage_.folds_lanes ? 1 : mapped_.lanes); ++lane)
    values.push_back(Evaluate(static_cast<int>(stage_.nodes.size()) - 1, lane));
  const View& view = stage_.views[0];
  const ThreadCode::Memory& memory = context_.storage[view.buffer].memory;
  if (HasVectors(memory.dtype)) return code_.Store(memory, Offset(view, 0), values);
  for (int lane = 0; lane < std::ssize(values); ++lane)
    code_.Store(memory, Offset(view, lane), {values[lane]});
}

}  // namespace pir::cinn
