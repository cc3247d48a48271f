#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/common/function_ref.h"
#include "paddle/ir/attribute.h"
#include "paddle/ir/type.h"

namespace pir {

class Block;
class Operation;
class Value;

namespace detail {

struct OpOperandImpl;

struct ValueImpl {
  ValueImpl(Type type, Operation* op, uint32_t index) : type(type), op(op), index(index) {}
  ValueImpl(const ValueImpl&) = delete;
  ~ValueImpl();  // Any use that is left becomes null, so that nothing ever dangles.

  Type type;
  Operation* op;  // Null for a block argument.
  uint32_t index;
  OpOperandImpl* first_use = nullptr;
};

struct BlockArgumentImpl : ValueImpl {
  BlockArgumentImpl(Type type, Block* owner, uint32_t index, std::string keyword)
      : ValueImpl(type, nullptr, index), owner(owner), keyword(std::move(keyword)) {}

  Block* owner;
  std::string keyword;  // Empty for a positional argument.
  AttributeMap attributes;
};

// A node of its source's list of uses.
struct OpOperandImpl {
  OpOperandImpl(Operation* owner, uint32_t index) : owner(owner), index(index) {}
  OpOperandImpl(const OpOperandImpl&) = delete;
  ~OpOperandImpl() { Set(nullptr); }
  void Set(ValueImpl* value);

  Operation* owner;
  uint32_t index;
  ValueImpl* source = nullptr;
  OpOperandImpl* next = nullptr;
  OpOperandImpl** link = nullptr;  // The pointer that points here.
};

}  // namespace detail

// One use of a value.
class OpOperand {
 public:
  OpOperand() = default;
  explicit OpOperand(detail::OpOperandImpl* impl) : impl_(impl) {}

  explicit operator bool() const { return impl_ != nullptr; }
  bool operator==(const OpOperand&) const = default;

  Value source() const;
  void set_source(Value value) const;
  Type type() const;
  Operation* owner() const { return impl_->owner; }
  uint32_t index() const { return impl_->index; }
  OpOperand next_use() const { return OpOperand(impl_->next); }

 private:
  detail::OpOperandImpl* impl_ = nullptr;
};

// A nullable handle to an SSA value: an op's result or a block's argument. A null value stands
// for an absent optional input; it has a null type, no defining op and no uses.
class Value {
 public:
  class UseIterator {
   public:
    explicit UseIterator(OpOperand use = {}) : use_(use) {}
    bool operator==(const UseIterator&) const = default;
    OpOperand operator*() const { return use_; }
    const OpOperand* operator->() const { return &use_; }
    UseIterator& operator++() {
      use_ = use_.next_use();
      return *this;
    }

   private:
    OpOperand use_;
  };

  Value() = default;
  Value(std::nullptr_t) {}  // NOLINT(google-explicit-constructor)
  explicit Value(detail::ValueImpl* impl) : impl_(impl) {}

  explicit operator bool() const { return impl_ != nullptr; }
  friend bool operator==(Value a, Value b) { return a.impl_ == b.impl_; }

  Type type() const { return impl_ ? impl_->type : Type(); }
  void set_type(Type type) const;

  // Null for a block argument.
  Operation* defining_op() const { return impl_ ? impl_->op : nullptr; }
  // Null unless an op of that class, or with that trait or interface, defines the value.
  template <typename OpT>
  OpT defining_op() const {
    return defining_op() ? OpT::DynCast(defining_op()) : OpT();
  }
  // The block of the defining op, or the block whose argument this is.
  Block* GetParentBlock() const;

  // T is OpResult or BlockArgument.
  template <typename T>
  T dyn_cast() const {
    return T(impl_ && T::classof(*this) ? impl_ : nullptr);
  }
  template <typename T>
  bool isa() const {
    return impl_ && T::classof(*this);
  }

  // Uses are listed newest first.
  OpOperand first_use() const { return OpOperand(impl_ ? impl_->first_use : nullptr); }
  UseIterator use_begin() const { return UseIterator(first_use()); }
  UseIterator use_end() const { return UseIterator(); }
  bool use_empty() const { return !first_use(); }
  bool HasOneUse() const { return first_use() && !first_use().next_use(); }
  size_t use_count() const;

  // Copies, so the uses may be changed while they are visited. `users` lists each op once.
  std::vector<OpOperand> uses() const;
  std::vector<Operation*> users() const;

  void ReplaceAllUsesWith(Value other) const;
  void ReplaceUsesWithIf(Value other, FunctionRef<bool(OpOperand)> should_replace) const;

  // Such as `persistable`; null if absent. A result's attribute lives on its op, as an array with
  // one entry per result.
  Attribute attribute(std::string_view key) const;
  template <typename AttrT>
  AttrT attribute(std::string_view key) const {
    return attribute(key).dyn_cast<AttrT>();
  }
  void set_attribute(std::string_view key, Attribute value) const;

  detail::ValueImpl* impl() const { return impl_; }
  const void* AsOpaquePointer() const { return impl_; }

 private:
  detail::ValueImpl* impl_ = nullptr;
};

class OpResult : public Value {
 public:
  using Value::Value;
  static bool classof(Value value) { return value.defining_op() != nullptr; }

  Operation* owner() const { return impl()->op; }
  uint32_t index() const { return impl()->index; }
};

class BlockArgument : public Value {
 public:
  using Value::Value;
  static bool classof(Value value) { return value.defining_op() == nullptr; }

  Block* owner() const { return argument().owner; }
  uint32_t index() const { return argument().index; }
  bool is_kwarg() const { return !keyword().empty(); }
  const std::string& keyword() const { return argument().keyword; }
  AttributeMap& attributes() const { return argument().attributes; }

 private:
  detail::BlockArgumentImpl& argument() const {
    return *static_cast<detail::BlockArgumentImpl*>(impl());
  }
};

inline Value OpOperand::source() const { return Value(impl_->source); }
inline void OpOperand::set_source(Value value) const { impl_->Set(value.impl()); }
inline Type OpOperand::type() const { return source().type(); }

std::vector<Type> TypesOf(const std::vector<Value>& values);

}  // namespace pir

PIR_HASH_HANDLE(pir::Value);
