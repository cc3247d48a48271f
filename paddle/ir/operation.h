// An op and its parts share one allocation, so the counts of the parts never change:
//
//   | Operation | results | operands | regions |
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/common/function_ref.h"
#include "paddle/ir/attribute.h"
#include "paddle/ir/block.h"
#include "paddle/ir/op_info.h"
#include "paddle/ir/region.h"
#include "paddle/ir/value.h"

namespace pir {

class IrMapping;
class Program;

// All that is needed to create an op. An op class's `Build` fills it in.
struct OperationArgument {
  explicit OperationArgument(OpInfo info);
  OperationArgument(OperationArgument&&) noexcept;
  ~OperationArgument();

  void AddInput(Value input);
  void AddInputs(const std::vector<Value>& values);
  void AddOutput(Type type);
  void AddOutputs(const std::vector<Type>& types);
  void AddAttribute(std::string_view key, Attribute value);
  void AddAttributes(const AttributeMap& values);
  Region& AddRegion();

  OpInfo info;
  std::vector<Value> inputs;
  AttributeMap attributes;
  std::vector<Type> output_types;
  std::vector<std::unique_ptr<Region>> regions;
};

enum class WalkOrder { kPreOrder, kPostOrder };

struct CloneOptions {
  bool clone_regions = true;   // Otherwise the copy's regions are empty.
  bool clone_operands = true;  // Otherwise the copy's operands are null.
};

class Operation {
 public:
  // The op belongs to the caller until it is put in a block. Operands and result types may be
  // null. With `verify`, the signature and traits are checked, and a failure throws.
  static Operation* Create(const std::vector<Value>& inputs, AttributeMap attributes,
                           const std::vector<Type>& output_types, OpInfo info,
                           size_t num_regions = 0, bool verify = true);
  static Operation* Create(OperationArgument&& argument, bool verify = true);

  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  // Takes the op out of its block, if any, and frees it with all that it holds. Throws, changing
  // nothing, if a result is still used.
  void Destroy();
  void Erase() { Destroy(); }

  // A copy that is in no block. Its operands are looked up in `mapping`.
  Operation* Clone(IrMapping& mapping, CloneOptions options = {}) const;

  OpInfo info() const { return info_; }
  const std::string& name() const { return info_.name(); }
  Dialect* dialect() const { return info_.dialect(); }
  IrContext* ir_context() const { return info_.ir_context(); }
  // Unique in the process, and increasing.
  uint64_t id() const { return id_; }

  // T is an op class, a trait or an interface.
  template <typename T>
  T dyn_cast() const {
    return T::DynCast(const_cast<Operation*>(this));
  }
  template <typename T>
  bool isa() const {
    return static_cast<bool>(dyn_cast<T>());
  }
  template <typename Trait>
  bool HasTrait() const {
    return info_.HasTrait<Trait>();
  }
  template <typename Interface>
  bool HasInterface() const {
    return info_.HasInterface<Interface>();
  }

  // An index out of range throws.
  uint32_t num_results() const { return num_results_; }
  Value result(size_t index) const;
  Type result_type(size_t index) const { return result(index).type(); }
  std::vector<Value> results() const;
  std::vector<Type> result_types() const;

  uint32_t num_operands() const { return num_operands_; }
  OpOperand operand(size_t index) const;
  Value operand_source(size_t index) const { return operand(index).source(); }
  Type operand_type(size_t index) const { return operand(index).type(); }
  std::vector<OpOperand> operands() const;
  std::vector<Value> operands_source() const;

  uint32_t num_regions() const { return num_regions_; }
  Region& region(size_t index) const;
  std::span<Region> regions() const;
  // The blocks of all regions.
  std::vector<Block*> blocks() const;

  const AttributeMap& attributes() const { return attributes_; }
  bool HasAttribute(std::string_view key) const;
  // Null if absent.
  Attribute attribute(std::string_view key) const;
  // Null if absent or of another class.
  template <typename AttrT>
  AttrT attribute(std::string_view key) const {
    return attribute(key).dyn_cast<AttrT>();
  }
  void set_attribute(std::string_view key, Attribute value);
  void erase_attribute(std::string_view key);

  // Each is null where there is none.
  Block* GetParent() const { return parent_; }
  Region* GetParentRegion() const;
  Operation* GetParentOp() const;
  Program* GetParentProgram() const;
  Operation* prev() const { return prev_; }
  Operation* next() const { return next_; }

  Block::Iterator position() const { return {parent_, const_cast<Operation*>(this)}; }
  // Whether `other` is this op or lies within it.
  bool IsAncestorOf(const Operation* other) const;
  // For two ops of one block, in constant time.
  bool IsBeforeInBlock(const Operation* other) const;

  void MoveTo(Block* block, Block::Iterator position);
  void MoveBefore(Operation* other);
  void MoveAfter(Operation* other);

  // Visits this op and all within it. In post-order, `visit` may erase the op that it is given.
  void Walk(FunctionRef<void(Operation*)> visit, WalkOrder order = WalkOrder::kPostOrder);

  // Whether no result is used.
  bool use_empty() const;
  // One value per result.
  void ReplaceAllUsesWith(const std::vector<Value>& values);
  void ReplaceAllUsesWith(Value value);

  void Print(std::ostream& os) const;

 private:
  friend class Block;

  Operation(OpInfo info, AttributeMap attributes, size_t num_results, size_t num_operands,
            size_t num_regions);
  ~Operation() = default;
  Operation* VerifyOrFree();
  void Free();
  std::span<detail::ValueImpl> result_impls() const;
  std::span<detail::OpOperandImpl> operand_impls() const;

  OpInfo info_;
  AttributeMap attributes_;
  uint64_t id_;
  uint32_t num_results_;
  uint32_t num_operands_;
  uint32_t num_regions_;
  Block* parent_ = nullptr;
  Operation* prev_ = nullptr;
  Operation* next_ = nullptr;
  uint64_t order_ = 0;  // Increases along a block.
};

std::ostream& operator<<(std::ostream& os, const Operation& op);

// The op's operands, then the outside values that its regions use, in order of first use. No
// value is null or listed twice.
std::vector<Value> GetUsedExternalValues(const Operation& op);
// The outside values that the block's ops use, likewise.
std::vector<Value> GetUsedExternalValues(const Block& block);

inline Block::Iterator& Block::Iterator::operator++() {
  op_ = op_->next();
  return *this;
}

inline Block::Iterator& Block::Iterator::operator--() {
  op_ = op_ ? op_->prev() : block_->last_;
  return *this;
}

}  // namespace pir
