#pragma once

#include <list>

#include "paddle/ir/block.h"

namespace pir {

class IrMapping;

// The blocks that an op owns. Their ops may use values of the enclosing blocks directly.
class Region {
 public:
  explicit Region(Operation* parent = nullptr) : parent_(parent) {}
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  Operation* GetParent() const { return parent_; }

  bool empty() const { return blocks_.empty(); }
  size_t size() const { return blocks_.size(); }
  std::list<Block>::iterator begin() const { return blocks_.begin(); }
  std::list<Block>::iterator end() const { return blocks_.end(); }
  // These two throw if there is no block.
  Block& front() const;
  Block& back() const;

  Block& emplace_back();
  void clear() { blocks_.clear(); }

  // Replaces the blocks with those of `other`, which is left empty.
  void TakeBody(Region&& other);
  // Appends copies of the blocks to `other`.
  void CloneInto(Region& other, IrMapping& mapping) const;

 private:
  Operation* parent_;
  mutable std::list<Block> blocks_;  // As everywhere in the IR, constness is shallow.
};

}  // namespace pir
