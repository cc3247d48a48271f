// The loops of a kernel, and how a team folds. The scalar expression is in item.cc.
#include "paddle/cinn/gpu/codegen/emit_kernel.h"

#include <algorithm>

#include "paddle/cinn/codegen/scalar_math.h"
#include "paddle/cinn/gpu/codegen/item.h"

namespace pir::cinn {
namespace {

using enum DataType;

// A fold is unrolled up to this many nodes in all, so that its loads are in flight together.
constexpr int64_t kMaxUnrolledNodes = 400;

// Appends the indices at a row-major position.
void Unflatten(Val position, const Shape& extents, const ThreadCode& code, Vals& indices) {
  const size_t first = indices.size();
  indices.resize(first + extents.size());
  for (size_t axis = extents.size(); axis-- > 0;) {
    indices[first + axis] = position;
    if (axis == 0) break;
    const Val extent = code.Number(extents[axis]);
    position = Quotient(position, extent);
    indices[first + axis] = indices[first + axis] - position * extent;
  }
}

DataType FoldedType(const Stage& stage) {
  return InRegisters(stage.nodes[std::get<Reduction>(stage.anchor).operand].dtype);
}

// Across the columns, a team's threads are spread over the whole block.
bool SpansWarps(const MappedStage& mapped) {
  return mapped.team > (mapped.stage.folds_lanes ? kWarp : 1);
}

class StageEmitter {
 public:
  // `meeting` has room for the lanes of every thread, if a team spans warps.
  StageEmitter(const StageContext& context, int threads, ThreadCode::Memory meeting)
      : context_(context),
        mapped_(context.mapped),
        stage_(mapped_.stage),
        code_(context.code),
        threads_(threads),
        slots_(threads / mapped_.team),
        member_step_(stage_.folds_lanes ? 1 : slots_),
        meeting_(meeting) {}

  // Every thread of the block makes the same number of rounds, since teams meet in each.
  void Emit() const {
    const Val first = code_.block() * code_.Number(mapped_.block_items);
    const Val end = Min(first + code_.Number(mapped_.block_items), code_.Number(mapped_.items));
    if (mapped_.block_items.is_constant() && mapped_.block_items.value() <= slots_)
      return EmitRound(first, end);
    Vals start = {first};
    While(
        start, [&] { return start[0] < end; },
        [&] {
          EmitRound(start[0], end);
          if (SpansWarps(mapped_)) code_.Barrier();
          start[0] = start[0] + slots_;
        });
  }

 private:
  void EmitRound(const Val& start, const Val& end) const {
    const Val thread = code_.thread();
    const Val item =
        start + (stage_.folds_lanes ? Quotient(thread, mapped_.team) : thread & (slots_ - 1));
    const auto locate = [&](const Val& which) {
      Vals indices;
      Unflatten(which * (stage_.folds_lanes ? 1 : mapped_.lanes), stage_.domain, code_, indices);
      return indices;
    };
    if (mapped_.team == 1) {
      return If(item < end, [&] {
        const Vals indices = locate(item);
        Item(context_, indices, stage_.has_anchor() ? Fold(indices, Constant(0, kInt32)) : Vals())
            .Finish();
      });
    }
    // A team that is past the end repeats the last item, and stores nothing.
    const Vals indices = locate(Min(item, end - 1));
    const Val member = Quotient(thread, member_step_) & (mapped_.team - 1);
    const Vals result = Meet(Fold(indices, member));
    If((item < end) & Equal(member, 0), [&] { Item(context_, indices, result).Finish(); });
  }

  Val Combine(const Val& a, const Val& b) const {
    return EmitScalarOp(std::get<Reduction>(stage_.anchor).fn, {a, b}, kGpuTarget);
  }

  // One member's share, for each lane of the item.
  Vals Fold(const Vals& at, const Val& member) const {
    const auto [fn, operand] = std::get<Reduction>(stage_.anchor);
    const Node& term = stage_.nodes[operand];
    const bool is_dot = fn == ScalarOp::kAdd && term.kind == Node::Kind::kMap &&
                        term.fn == ScalarOp::kMul && IsFloat(term.dtype);
    const int width = stage_.folds_lanes ? mapped_.lanes : 1;
    Vals sums(mapped_.lanes, Constant(NeutralElement(fn, term.dtype), FoldedType(stage_)));
    const auto add = [&](const Val& position) {
      Vals indices = at;
      Unflatten(position, stage_.folded, code_, indices);
      Item item(context_, std::move(indices));
      for (int lane = 0; lane < mapped_.lanes; ++lane) {
        if (!is_dot) {
          sums[lane] = Combine(sums[lane], item.Evaluate(operand, lane));
          continue;
        }
        const Val factor = item.Evaluate(term.operands[0], lane);
        sums[lane] = Fma(factor, item.Evaluate(term.operands[1], lane), sums[lane]);
      }
    };

    const Dim& length = mapped_.steps;
    const int64_t stride = int64_t{mapped_.team} * width;
    const int64_t rounds = length.is_constant() ? length.value() / stride : INT64_MAX;
    Val position = member * width;
    const bool is_unrolled = rounds <= kMaxUnrolledNodes / (operand + 1);
    for (int64_t round = 0; is_unrolled && round < rounds; ++round) {
      add(position);
      position = position + stride;
    }
    if (!is_unrolled || length.value() % stride != 0) {
      Vals state = sums;
      state.push_back(position);
      While(
          state, [&] { return state.back() < code_.Number(length); },
          [&] {
            std::copy_n(state.begin(), sums.size(), sums.begin());
            add(state.back());
            std::ranges::copy(sums, state.begin());
            state.back() = state.back() + stride;
          });
      std::copy_n(state.begin(), sums.size(), sums.begin());
    }
    for (; stage_.folds_lanes && sums.size() > 1; sums.pop_back())
      sums[0] = Combine(sums[0], sums.back());
    return sums;
  }

  // The members' numbers differ in a run of bits. Those below kWarp are crossed by shuffles, and
  // the rest through shared memory.
  Vals Meet(Vals sums) const {
    const int end = member_step_ * mapped_.team;
    for (int bit = member_step_; bit < std::min(end, kWarp); bit *= 2) {
      for (Val& sum : sums) sum = Combine(sum, code_.Exchange(sum, bit));
    }
    if (!SpansWarps(mapped_)) return sums;
    const int step = std::max(member_step_, kWarp);
    for (int lane = 0; lane < std::ssize(sums); ++lane)
      code_.Store(meeting_, code_.thread() + lane * threads_, {sums[lane]});
    code_.Barrier();
    const Val leader = code_.thread() & ~(end - step);
    for (int lane = 0; lane < std::ssize(sums); ++lane) {
      for (int other = 0; other < end; other += step) {
        const Val share = code_.Load(meeting_, leader + (lane * threads_ + other))[0];
        sums[lane] = other == 0 ? share : Combine(sums[lane], share);
      }
    }
    return sums;
  }

  const StageContext& context_;
  const MappedStage& mapped_;
  const Stage& stage_;
  const ThreadCode& code_;
  int threads_;
  int slots_;        // The items that a block works on at once.
  int member_step_;  // From one thread of a team to the next.
  ThreadCode::Memory meeting_;
};

}  // namespace

void EmitKernel(const KernelPlan& plan, const Function& function) {
  const ThreadCode code(plan, function);
  std::vector<Storage> storage;
  for (int position = 0; const DataType dtype : plan.buffers) {
    const auto shared = plan.shared.find(static_cast<int>(storage.size()));
    storage.push_back(
        shared == plan.shared.end()
            ? Storage{code.Global(position++, dtype, /*is_read_only=*/true), Constant(0, kInt32)}
            : Storage{code.Shared(dtype, shared->second), code.block() * shared->second});
  }
  int64_t meeting_bytes = 0;
  for (const MappedStage& mapped : plan.stages) {
    storage[mapped.stage.views[0].buffer].memory.is_read_only = false;
    if (!SpansWarps(mapped)) continue;
    const int64_t lanes = mapped.stage.folds_lanes ? 1 : mapped.lanes;
    meeting_bytes =
        std::max<int64_t>(meeting_bytes, lanes * plan.threads * SizeOf(FoldedType(mapped.stage)));
  }
  ThreadCode::Memory meeting =
      meeting_bytes > 0 ? code.Shared(kUInt8, meeting_bytes) : ThreadCode::Memory();
  for (const MappedStage& mapped : plan.stages) {
    if (&mapped != plan.stages.data()) code.Barrier();
    if (SpansWarps(mapped)) meeting.dtype = FoldedType(mapped.stage);
    StageEmitter(StageContext(mapped, storage, code), plan.threads, meeting).Emit();
  }
  code.Return();
}

}  // namespace pir::cinn
