#include "paddle/ir/region.h"

#include "paddle/common/errors.h"
#include "paddle/ir/ir_mapping.h"
#include "paddle/ir/operation.h"

namespace pir {

Block& Region::front() const {
  PIR_REQUIRE(!empty(), "the region has no block");
  return blocks_.front();
}

Block& Region::back() const {
  PIR_REQUIRE(!empty(), "the region has no block");
  return blocks_.back();
}

Block& Region::emplace_back() {
  Block& block = blocks_.emplace_back();
  block.parent_ = this;
  return block;
}

void Region::TakeBody(Region&& other) {
  // `other` may lie within the blocks that are replaced, so those go last.
  std::list<Block> taken = std::exchange(other.blocks_, {});
  blocks_.swap(taken);
  for (Block& block : blocks_) block.parent_ = this;
}

void Region::CloneInto(Region& other, IrMapping& mapping) const {
  PIR_REQUIRE(&other != this, "cannot clone a region into itself");
  auto map_argument = [&](Value from, Value to) {
    to.dyn_cast<BlockArgument>().attributes() = from.dyn_cast<BlockArgument>().attributes();
    mapping.Add(from, to);
  };
  for (const Block& block : blocks_) {
    Block& copy = other.emplace_back();
    for (Value arg : block.args()) map_argument(arg, copy.AddArg(arg.type()));
    for (const auto& [key, arg] : block.kwargs()) map_argument(arg, copy.AddKwarg(key, arg.type()));
    for (const Operation& op : block) copy.push_back(op.Clone(mapping));
  }
}

}  // namespace pir
