#include "paddle/ir/value.h"

#include <unordered_set>

#include "paddle/common/errors.h"
#include "paddle/ir/builtin_attribute.h"
#include "paddle/ir/operation.h"

namespace pir {
namespace detail {

ValueImpl::~ValueImpl() {
  while (first_use) first_use->Set(nullptr);
}

void OpOperandImpl::Set(ValueImpl* value) {
  if (source) {
    *link = next;
    if (next) next->link = link;
  }
  source = value;
  next = value ? value->first_use : nullptr;
  link = value ? &value->first_use : nullptr;
  if (next) next->link = &next;
  if (link) *link = this;
}

}  // namespace detail

void Value::set_type(Type type) const {
  PIR_REQUIRE(impl_, "cannot set the type of a null value");
  impl_->type = type;
}

Block* Value::GetParentBlock() const {
  if (auto argument = dyn_cast<BlockArgument>()) return argument.owner();
  return impl_ ? defining_op()->GetParent() : nullptr;
}

size_t Value::use_count() const {
  size_t count = 0;
  for (OpOperand use = first_use(); use; use = use.next_use()) ++count;
  return count;
}

std::vector<OpOperand> Value::uses() const {
  std::vector<OpOperand> uses;
  for (OpOperand use = first_use(); use; use = use.next_use()) uses.push_back(use);
  return uses;
}

std::vector<Operation*> Value::users() const {
  if (HasOneUse()) return {first_use().owner()};
  std::vector<Operation*> users;
  std::unordered_set<Operation*> seen;
  for (OpOperand use = first_use(); use; use = use.next_use()) {
    if (seen.insert(use.owner()).second) users.push_back(use.owner());
  }
  return users;
}

void Value::ReplaceAllUsesWith(Value other) const {
  ReplaceUsesWithIf(other, [](OpOperand) { return true; });
}

void Value::ReplaceUsesWithIf(Value other, FunctionRef<bool(OpOperand)> should_replace) const {
  if (other == *this) return;
  for (OpOperand use = first_use(), next; use; use = next) {
    next = use.next_use();
    if (should_replace(use)) use.set_source(other);
  }
}

Attribute Value::attribute(std::string_view key) const {
  if (!impl_) return {};
  if (auto argument = dyn_cast<BlockArgument>()) {
    auto it = argument.attributes().find(key);
    return it == argument.attributes().end() ? Attribute() : it->second;
  }
  auto entries = defining_op()->attribute<ArrayAttribute>(key);
  return entries && impl_->index < entries.size() ? entries[impl_->index] : Attribute();
}

void Value::set_attribute(std::string_view key, Attribute value) const {
  PIR_REQUIRE(impl_ && value, "setting '", key, "' needs a value and an attribute, but got null");
  if (auto argument = dyn_cast<BlockArgument>()) {
    argument.attributes().insert_or_assign(std::string(key), value);
    return;
  }
  Operation* op = defining_op();
  std::vector<Attribute> entries;
  if (auto old = op->attribute<ArrayAttribute>(key)) entries = old.data();
  entries.resize(op->num_results());
  entries[impl_->index] = value;
  op->set_attribute(key, ArrayAttribute::get(value.ir_context(), entries));
}

std::vector<Type> TypesOf(const std::vector<Value>& values) {
  std::vector<Type> types;
  types.reserve(values.size());
  for (Value value : values) types.push_back(value.type());
  return types;
}

}  // namespace pir
