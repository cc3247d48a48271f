// A stage's scalar expression, as one thread evaluates it.
#pragma once

#include <map>
#include <vector>

#include "paddle/cinn/codegen/map_emitter.h"
#include "paddle/cinn/gpu/codegen/thread_code.h"

namespace pir::cinn {

// Where a kernel finds a buffer.
struct Storage {
  ThreadCode::Memory memory;
  Val origin;  // The offset in the buffer of the first element of `memory`.
};

// What all the items of a stage have in common.
struct StageContext {
  StageContext(const MappedStage& of, const std::vector<Storage>& places, const ThreadCode& into);

  const MappedStage& mapped;
  const std::vector<Storage>& storage;  // By buffer.
  const ThreadCode& code;
  MapEmitter maps;
  std::vector<bool> varies;  // For each node, whether the lanes differ.
};

// The nodes at one position. Each is written when it is first asked for, so an Item must not be
// used outside the loop or the branch that it was made in.
class Item {
 public:
  // `indices` are those of the first lane; any that are missing are 0. `anchor` has the fold's
  // result for each lane, if it is known yet.
  Item(const StageContext& context, Vals indices, Vals anchor = {});

  Val Evaluate(int node, int lane);
  // Stores the last node.
  void Finish();

 private:
  Val Compute(int index, int lane);
  Val Offset(const View& view, int lane) const;
  Val Read(int index, int lane);
  void FailIf(const Val& condition) const;

  const StageContext& context_;
  const MappedStage& mapped_;
  const Stage& stage_;
  const ThreadCode& code_;
  Vals indices_;
  Vals anchor_;
  std::map<std::pair<int, int>, Val> values_;  // By node and lane.
};

}  // namespace pir::cinn
