#include "paddle/ir/block.h"

#include "paddle/common/errors.h"
#include "paddle/ir/op_trait.h"
#include "paddle/ir/operation.h"
#include "paddle/ir/region.h"

namespace pir {
namespace {

void FreeArgument(Value value) { delete static_cast<detail::BlockArgumentImpl*>(value.impl()); }

}  // namespace

Block::~Block() {
  clear();
  for (Value value : args_) FreeArgument(value);
  for (const auto& [keyword, value] : kwargs_) FreeArgument(value);
}

Operation* Block::GetParentOp() const { return parent_ ? parent_->GetParent() : nullptr; }

Operation& Block::front() const {
  PIR_REQUIRE(first_, "the block is empty");
  return *first_;
}

Operation& Block::back() const {
  PIR_REQUIRE(last_, "the block is empty");
  return *last_;
}

std::vector<Operation*> Block::ops() const {
  std::vector<Operation*> ops;
  ops.reserve(size_);
  for (Operation& op : *this) ops.push_back(&op);
  return ops;
}

Operation* Block::terminator() const {
  return last_ && last_->HasTrait<TerminatorTrait>() ? last_ : nullptr;
}

Block::Iterator Block::insert(Iterator position, Operation* op) {
  Operation* next = position.get();
  PIR_REQUIRE(!op->parent_, "cannot insert ", op->name(), ": it is in a block already");
  PIR_REQUIRE(!next || next->parent_ == this, "cannot insert ", op->name(),
              ": the position is not in this block");
  op->parent_ = this;
  op->next_ = next;
  op->prev_ = next ? next->prev_ : last_;
  (op->prev_ ? op->prev_->next_ : first_) = op;
  (next ? next->prev_ : last_) = op;
  ++size_;
  AssignOrder(op);
  return {this, op};
}

// Dietz and Sleator's order maintenance: spread out the shortest run of `count` ops, from the new
// one on, that spans more than count^2 numbers. That relabels O(log n) ops per insertion,
// amortised.
void Block::AssignOrder(Operation* op) {
  constexpr uint64_t kStepAtEnd = 1 << 20;
  uint64_t order = op->prev_ ? op->prev_->order_ : 0;
  uint64_t count = 1;
  Operation* limit = op->next_;
  for (; limit && limit->order_ - order <= count * count; limit = limit->next_) ++count;
  uint64_t step = limit ? (limit->order_ - order) / (count + 1) : kStepAtEnd;
  for (; op != limit; op = op->next_) op->order_ = order += step;
}

Operation* Block::Take(Operation* op) {
  PIR_REQUIRE(op->parent_ == this, op->name(), " is not in this block");
  (op->prev_ ? op->prev_->next_ : first_) = op->next_;
  (op->next_ ? op->next_->prev_ : last_) = op->prev_;
  op->parent_ = nullptr;
  op->prev_ = op->next_ = nullptr;
  --size_;
  return op;
}

Block::Iterator Block::erase(Iterator position) {
  PIR_REQUIRE(position != end() && position->parent_ == this, "the position is not in this block");
  Iterator next = std::next(position);
  position->Destroy();
  return next;
}

void Block::pop_back() { back().Destroy(); }

void Block::clear() {
  while (last_) Take(last_)->Free();
}

Value Block::arg(size_t index) const {
  PIR_REQUIRE(index < args_.size(), "no argument ", index, ": the block has ", args_.size());
  return args_[index];
}

Value Block::AddArg(Type type) {
  return args_.emplace_back(new detail::BlockArgumentImpl(type, this, args_.size(), ""));
}

void Block::AddArgs(const std::vector<Type>& types) {
  for (Type type : types) AddArg(type);
}

void Block::EraseArg(size_t index) {
  PIR_REQUIRE(arg(index).use_empty(), "cannot erase block argument ", index, ": it is still used");
  FreeArgument(args_[index]);
  args_.erase(args_.begin() + index);
  for (size_t i = index; i < args_.size(); ++i) args_[i].impl()->index = i;
}

Value Block::kwarg(std::string_view keyword) const {
  auto it = kwargs_.find(keyword);
  PIR_REQUIRE(it != kwargs_.end(), "the block has no argument '", keyword, "'");
  return it->second;
}

Value Block::AddKwarg(std::string_view keyword, Type type) {
  PIR_REQUIRE(!keyword.empty(), "a keyword argument needs a name");
  auto [it, added] = kwargs_.try_emplace(std::string(keyword));
  PIR_REQUIRE(added, "the block has an argument '", keyword, "' already");
  return it->second = Value(new detail::BlockArgumentImpl(type, this, 0, it->first));
}

void Block::EraseKwarg(std::string_view keyword) {
  Value value = kwarg(keyword);
  PIR_REQUIRE(value.use_empty(), "cannot erase block argument '", keyword, "': it is still used");
  kwargs_.erase(kwargs_.find(keyword));
  FreeArgument(value);
}

}  // namespace pir
