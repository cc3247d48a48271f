// The part of Kernel that evaluates the scalar expression.
#include <algorithm>

#include "paddle/cinn/codegen/kernel.h"
#include "paddle/cinn/codegen/scalar_math.h"
#include "paddle/cinn/stages/tiling.h"

namespace pir::cinn {
namespace {

using Kind = Node::Kind;

constexpr intptr_t kNodeMemo = -200;
// Above this many instructions, a tile's epilogue is a loop over its points, to save compile time.
constexpr int kMaxUnrolledEpilogue = 256;

int InstructionCount(const Node& node) {
  return node.kind == Kind::kLiteral ? 0 : node.is_costly() ? 16 : 1;
}

}  // namespace

Kernel::Kernel(const Stage& stage, const Target& target, const Function& function)
    : stage_(stage),
      target_(target),
      function_(function),
      buffers_(function.PointerParameter(0, DataType::kInt64)),
      arguments_(function.PointerParameter(1, DataType::kInt64)),
      status_(Local(DataType::kInt32, 1)),
      first_panel_(function.Parameter(4)),
      end_panel_(function.Parameter(5)),
      maps_(stage.nodes, target, stage.has_weights()) {
  status_.Store(0);
  if (stage.columns().is_constant() && stage.columns().value() <= stage.tile.columns) {
    first_panel_ = Constant(0, DataType::kInt64);
    end_panel_ = Constant(1, DataType::kInt64);
  }
  for (const Node& node : stage.nodes) {
    uint64_t varies = node.kind == Kind::kAnchor ? ~uint64_t{0} : 0;
    for (const int operand : node.operands) varies |= varies_[operand];
    for (size_t axis = 0; node.view >= 0 && axis < stage.views[node.view].strides.size(); ++axis) {
      if (stage.views[node.view].strides[axis] != 0) varies |= uint64_t{1} << axis;
    }
    varies_.push_back(varies);
  }
}

std::vector<intptr_t> Kernel::MemoKey(int node, const Position& at) const {
  std::vector<intptr_t> key = {kNodeMemo, node};
  for (int axis = 0; axis < std::ssize(at.indices); ++axis) {
    if ((varies_[node] >> axis & 1) == 0) continue;
    key.insert(key.end(),
               {reinterpret_cast<intptr_t>(at.indices[axis].base.Get()), at.indices[axis].plus});
    if (axis == at.vector_axis) key.insert(key.end(), {at.lanes.count, at.lanes.mask ? 1 : 0});
  }
  return key;
}

Val Kernel::Evaluate(int node, const Position& at, const Val& anchor) const {
  return Memoized(MemoKey(node, at), [&] { return Compute(stage_.nodes[node], at, anchor); });
}

void Kernel::Provide(int node, const Position& at, const Val& value) const {
  Memoized(MemoKey(node, at), [&] { return value; });
}

Val Kernel::Compute(const Node& node, const Position& at, const Val& anchor) const {
  switch (node.kind) {
    case Kind::kAnchor:
      return anchor;
    case Kind::kLoad:
      return Load(node.view, node.dtype, at, 0);
    case Kind::kLiteral:
      if (node.number.is_constant()) return Constant(node.literal, node.dtype);
      return (arguments_ + node.number.symbol().value().id).As(node.dtype).Load();
    case Kind::kIndex: {
      Val index = Size(node.number);
      if (node.view < 0) return Convert(index, node.dtype);
      const auto [variable, constant] = Offset(node.view, at);
      index = index + variable + constant;
      if (stage_.views[node.view].strides[at.vector_axis] == 0) return Convert(index, node.dtype);
      // An extent fits 32 bits, and few CPUs convert vectors of 64.
      const DataType narrow = node.dtype == DataType::kInt64 ? node.dtype : DataType::kInt32;
      return Convert(Convert(index, narrow) + Convert(LaneOffsets(node.view, at), narrow),
                     node.dtype);
    }
    case Kind::kCast:
      return maps_.EmitCast(node, [&](int operand) { return Evaluate(operand, at, anchor); });
    case Kind::kGather:
      return ComputeGather(node, at, anchor);
    case Kind::kMap:
      break;
  }
  return maps_.Emit(
      node, [&](int operand) { return Evaluate(operand, at, anchor); },
      [&](const Val& condition) { FailIf(condition, at.lanes); });
}

Val Kernel::ComputeGather(const Node& node, const Position& at, const Val& anchor) const {
  const Val index = Convert(Evaluate(node.operands[0], at, anchor), DataType::kInt64);
  const Val valid = InRange(index, Size(node.number));
  FailIf(~valid, at.lanes);
  const Val shift = Select(valid, index, 0) * Size(node.step);
  if (shift.lanes() == 1) return Load(node.view, node.dtype, at, shift);
  return Address(node.view, at, node.dtype)
      .Gather(shift + Convert(LaneOffsets(node.view, at), DataType::kInt64), at.lanes);
}

bool Kernel::IsFolded(int node) const {
  const uint64_t folded_axes = varies_[node] >> stage_.domain.size();
  // What follows the fold has every bit set.
  return folded_axes != 0 && varies_[node] != ~uint64_t{0};
}

void Kernel::Hoist(const Position& at, int first_axis) const {
  for (int node = 0; node < std::ssize(stage_.nodes); ++node) {
    if (varies_[node] >> first_axis == 0) Evaluate(node, at);
  }
}

void Kernel::Finish(const Position& at, const Val& anchor) const {
  Store(Evaluate(static_cast<int>(stage_.nodes.size()) - 1, at, anchor), at);
}

void Kernel::FinishTile(const Position& at, const Vals& sums,
                        const std::vector<std::pair<int64_t, Lanes>>& columns) const {
  const int64_t width = std::ssize(columns);
  const int64_t points = std::ssize(sums) / width;
  const auto finish_point = [&](const Index& point, FunctionRef<Val(int64_t)> sum) {
    for (int64_t j = 0; j < width; ++j) {
      Position here = at.With(point_axis(), point);
      here.indices[column_axis()].plus += columns[j].first;
      here.lanes = columns[j].second;
      Finish(here, Narrowed(sum(j), here.lanes.count));
    }
  };
  const Val first = at.indices[point_axis()].value();
  int instructions = 0;
  for (const Node& node : stage_.nodes) instructions += InstructionCount(node);
  if (points == 1 || instructions * std::ssize(sums) <= kMaxUnrolledEpilogue) {
    for (int64_t i = 0; i < points; ++i)
      finish_point({first, i}, [&](int64_t j) { return sums[i * width + j]; });
    return;
  }
  const Lanes lanes{sums[0].lanes()};
  const Ptr spilled = Local(DataType::kFloat32, std::ssize(sums) * lanes.count);
  for (int64_t i = 0; i < std::ssize(sums); ++i) (spilled + i * lanes.count).Store(sums[i], lanes);
  For(0, points, 1, [&](const Val& i) {
    const Ptr row = spilled + i * (width * lanes.count);
    finish_point({first + i}, [&](int64_t j) { return (row + j * lanes.count).Load(lanes); });
  });
}

}  // namespace pir::cinn
