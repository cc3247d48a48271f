#include "paddle/ir/operation.h"

#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "paddle/common/errors.h"
#include "paddle/ir/builtin_op.h"
#include "paddle/ir/ir_mapping.h"

namespace pir {

using detail::OpOperandImpl;
using detail::ValueImpl;

namespace {

std::atomic<uint64_t> next_id = 0;

// The `count` objects that start at `address`.
template <typename T>
std::span<T> PartsAt(const void* address, size_t count) {
  static_assert(alignof(T) == alignof(Operation), "the parts are packed without padding");
  return {static_cast<T*>(const_cast<void*>(address)), count};
}

// Gathers the values that ops use but that no visited block defines.
class ExternalValues {
 public:
  void Visit(const Operation& op) {
    for (Value value : op.operands_source()) {
      bool external = value && !inside_.contains(value.GetParentBlock());
      if (external && seen_.insert(value).second) values_.push_back(value);
    }
    for (const Block* block : op.blocks()) Visit(*block);
  }

  void Visit(const Block& block) {
    inside_.insert(&block);
    for (const Operation& op : block) Visit(op);
  }

  std::vector<Value> Take() { return std::move(values_); }

 private:
  std::unordered_set<const Block*> inside_;
  std::unordered_set<Value> seen_;
  std::vector<Value> values_;
};

}  // namespace

OperationArgument::OperationArgument(OpInfo info) : info(info) {}
OperationArgument::OperationArgument(OperationArgument&&) noexcept = default;
OperationArgument::~OperationArgument() = default;

void OperationArgument::AddInput(Value input) { inputs.push_back(input); }
void OperationArgument::AddInputs(const std::vector<Value>& values) {
  inputs.insert(inputs.end(), values.begin(), values.end());
}
void OperationArgument::AddOutput(Type type) { output_types.push_back(type); }
void OperationArgument::AddOutputs(const std::vector<Type>& types) {
  output_types.insert(output_types.end(), types.begin(), types.end());
}
void OperationArgument::AddAttribute(std::string_view key, Attribute value) {
  attributes.insert_or_assign(std::string(key), value);
}
void OperationArgument::AddAttributes(const AttributeMap& values) {
  for (const auto& [key, value] : values) AddAttribute(key, value);
}
Region& OperationArgument::AddRegion() { return *regions.emplace_back(std::make_unique<Region>()); }

Operation::Operation(OpInfo info, AttributeMap attributes, size_t num_results, size_t num_operands,
                     size_t num_regions)
    : info_(info),
      attributes_(std::move(attributes)),
      id_(next_id++),
      num_results_(num_results),
      num_operands_(num_operands),
      num_regions_(num_regions) {}

std::span<ValueImpl> Operation::result_impls() const {
  return PartsAt<ValueImpl>(this + 1, num_results_);
}

std::span<OpOperandImpl> Operation::operand_impls() const {
  return PartsAt<OpOperandImpl>(result_impls().data() + num_results_, num_operands_);
}

std::span<Region> Operation::regions() const {
  return PartsAt<Region>(operand_impls().data() + num_operands_, num_regions_);
}

Operation* Operation::Create(const std::vector<Value>& inputs, AttributeMap attributes,
                             const std::vector<Type>& output_types, OpInfo info, size_t num_regions,
                             bool verify) {
  void* memory =
      ::operator new(sizeof(Operation) + output_types.size() * sizeof(ValueImpl) +
                     inputs.size() * sizeof(OpOperandImpl) + num_regions * sizeof(Region));
  auto* op = new (memory)
      Operation(info, std::move(attributes), output_types.size(), inputs.size(), num_regions);
  for (uint32_t i = 0; i < output_types.size(); ++i) {
    std::construct_at(op->result_impls().data() + i, output_types[i], op, i);
  }
  for (uint32_t i = 0; i < inputs.size(); ++i) {
    std::construct_at(op->operand_impls().data() + i, op, i)->Set(inputs[i].impl());
  }
  for (size_t i = 0; i < num_regions; ++i) std::construct_at(op->regions().data() + i, op);
  return verify ? op->VerifyOrFree() : op;
}

Operation* Operation::Create(OperationArgument&& argument, bool verify) {
  Operation* op = Create(argument.inputs, std::move(argument.attributes), argument.output_types,
                         argument.info, argument.regions.size(), /*verify=*/false);
  for (size_t i = 0; i < argument.regions.size(); ++i) {
    if (argument.regions[i]) op->region(i).TakeBody(std::move(*argument.regions[i]));
  }
  return verify ? op->VerifyOrFree() : op;
}

Operation* Operation::VerifyOrFree() {
  try {
    info_.VerifySig(this);
  } catch (...) {
    Free();
    throw;
  }
  return this;
}

void Operation::Destroy() {
  for (const ValueImpl& result : result_impls()) {
    PIR_REQUIRE(!result.first_use, "cannot destroy ", name(), ": result ", result.index,
                " is still used by ", result.first_use->owner->name());
  }
  if (parent_) parent_->Take(this);
  Free();
}

void Operation::Free() {
  std::ranges::destroy(regions());
  std::ranges::destroy(operand_impls());
  std::ranges::destroy(result_impls());
  this->~Operation();
  ::operator delete(this);
}

Operation* Operation::Clone(IrMapping& mapping, CloneOptions options) const {
  std::vector<Value> inputs = operands_source();
  for (Value& input : inputs) input = options.clone_operands ? mapping.Lookup(input) : Value();
  Operation* copy = Create(inputs, attributes_, result_types(), info_, num_regions_, false);
  mapping.Add(this, copy);
  for (uint32_t i = 0; i < num_results_; ++i) mapping.Add(result(i), copy->result(i));
  if (options.clone_regions) {
    for (uint32_t i = 0; i < num_regions_; ++i) region(i).CloneInto(copy->region(i), mapping);
  }
  return copy;
}

Value Operation::result(size_t index) const {
  PIR_REQUIRE(index < num_results_, "no result ", index, ": ", name(), " has ", num_results_);
  return Value(&result_impls()[index]);
}

std::vector<Value> Operation::results() const {
  std::vector<Value> results;
  results.reserve(num_results_);
  for (ValueImpl& impl : result_impls()) results.emplace_back(&impl);
  return results;
}

std::vector<Type> Operation::result_types() const { return TypesOf(results()); }

OpOperand Operation::operand(size_t index) const {
  PIR_REQUIRE(index < num_operands_, "no operand ", index, ": ", name(), " has ", num_operands_);
  return OpOperand(&operand_impls()[index]);
}

std::vector<OpOperand> Operation::operands() const {
  std::vector<OpOperand> operands;
  operands.reserve(num_operands_);
  for (OpOperandImpl& impl : operand_impls()) operands.emplace_back(&impl);
  return operands;
}

std::vector<Value> Operation::operands_source() const {
  std::vector<Value> sources;
  sources.reserve(num_operands_);
  for (OpOperandImpl& impl : operand_impls()) sources.emplace_back(impl.source);
  return sources;
}

Region& Operation::region(size_t index) const {
  PIR_REQUIRE(index < num_regions_, "no region ", index, ": ", name(), " has ", num_regions_);
  return regions()[index];
}

std::vector<Block*> Operation::blocks() const {
  std::vector<Block*> blocks;
  for (Region& region : regions()) {
    for (Block& block : region) blocks.push_back(&block);
  }
  return blocks;
}

bool Operation::HasAttribute(std::string_view key) const { return attributes_.contains(key); }

Attribute Operation::attribute(std::string_view key) const {
  auto it = attributes_.find(key);
  return it == attributes_.end() ? Attribute() : it->second;
}

void Operation::set_attribute(std::string_view key, Attribute value) {
  attributes_.insert_or_assign(std::string(key), value);
}

void Operation::erase_attribute(std::string_view key) {
  if (auto it = attributes_.find(key); it != attributes_.end()) attributes_.erase(it);
}

Region* Operation::GetParentRegion() const { return parent_ ? parent_->GetParent() : nullptr; }
Operation* Operation::GetParentOp() const { return parent_ ? parent_->GetParentOp() : nullptr; }

Program* Operation::GetParentProgram() const {
  const Operation* top = this;
  while (Operation* parent = top->GetParentOp()) top = parent;
  auto module = top->dyn_cast<ModuleOp>();
  return module ? module.program() : nullptr;
}

bool Operation::IsAncestorOf(const Operation* other) const {
  while (other && other != this) other = other->GetParentOp();
  return other != nullptr;
}

bool Operation::IsBeforeInBlock(const Operation* other) const {
  PIR_REQUIRE(parent_ && parent_ == other->parent_, name(), " and ", other->name(),
              " are not in one block");
  return order_ < other->order_;
}

void Operation::MoveTo(Block* block, Block::Iterator position) {
  PIR_REQUIRE(block && (!position.get() || position->parent_ == block), "cannot move ", name(),
              ": the position is not in the block");
  PIR_REQUIRE(!IsAncestorOf(block->GetParentOp()), "cannot move ", name(), " into itself");
  if (position.get() == this) return;
  if (parent_) parent_->Take(this);
  block->insert(position, this);
}

void Operation::MoveBefore(Operation* other) { MoveTo(other->parent_, other->position()); }
void Operation::MoveAfter(Operation* other) { MoveTo(other->parent_, ++other->position()); }

void Operation::Walk(FunctionRef<void(Operation*)> visit, WalkOrder order) {
  if (order == WalkOrder::kPreOrder) visit(this);
  for (Region& region : regions()) {
    for (Block& block : region) {
      for (auto it = block.begin(); it != block.end();) (it++)->Walk(visit, order);
    }
  }
  if (order == WalkOrder::kPostOrder) visit(this);
}

bool Operation::use_empty() const {
  return std::ranges::none_of(result_impls(), &ValueImpl::first_use);
}

void Operation::ReplaceAllUsesWith(const std::vector<Value>& values) {
  PIR_REQUIRE(values.size() == num_results_, "cannot replace the ", num_results_, " results of ",
              name(), " with ", values.size(), " values");
  for (uint32_t i = 0; i < num_results_; ++i) result(i).ReplaceAllUsesWith(values[i]);
}

void Operation::ReplaceAllUsesWith(Value value) { ReplaceAllUsesWith(std::vector{value}); }

std::vector<Value> GetUsedExternalValues(const Operation& op) {
  ExternalValues values;
  values.Visit(op);
  return values.Take();
}

std::vector<Value> GetUsedExternalValues(const Block& block) {
  ExternalValues values;
  values.Visit(block);
  return values.Take();
}

}  // namespace pir
