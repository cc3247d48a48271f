#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "paddle/ir/builtin_attribute.h"
#include "paddle/ir/builtin_type.h"
#include "paddle/ir/ir_context.h"
#include "paddle/ir/operation.h"

namespace pir {

// New ops go before `before`, or at the end of `block` if that is null.
struct InsertionPoint {
  Block* block = nullptr;
  Operation* before = nullptr;
};

// Creates ops, verifies their signatures and inserts them. With no insertion point, the caller
// owns the new op.
class Builder {
 public:
  explicit Builder(IrContext* context, Block* block = nullptr) : context_(context), point_{block} {}
  // Inserts before `op`.
  explicit Builder(Operation* op) : context_(op->ir_context()) { set_insertion_point(op); }
  virtual ~Builder() = default;

  IrContext* ir_context() const { return context_; }
  Block* block() const { return point_.block; }

  InsertionPoint insertion_point() const { return point_; }
  void set_insertion_point(InsertionPoint point) { point_ = point; }
  void set_insertion_point(Operation* op) { point_ = {op->GetParent(), op}; }
  void SetInsertionPointAfter(Operation* op) { point_ = {op->GetParent(), op->next()}; }
  void SetInsertionPointToStart(Block* block) { point_ = {block, block->begin().get()}; }
  void SetInsertionPointToBlockEnd(Block* block) { point_ = {block}; }

  // Calls `OpT::Build(builder, argument, args...)`.
  template <typename OpT, typename... Args>
  OpT Build(Args&&... args) {
    OperationArgument argument(context_->GetOpInfo(OpT::name()));
    OpT::Build(*this, argument, std::forward<Args>(args)...);
    return OpT(Build(std::move(argument)));
  }
  Operation* Build(OperationArgument&& argument);

  // Any op, from its parts. Its regions have no blocks yet.
  Operation* Create(OpInfo info, const std::vector<Value>& operands, AttributeMap attributes,
                    const std::vector<Type>& result_types, size_t num_regions = 0);
  Operation* Create(std::string_view name, const std::vector<Value>& operands,
                    AttributeMap attributes, const std::vector<Type>& result_types,
                    size_t num_regions = 0);

  // Inserts an op that is in no block, such as a clone.
  virtual Operation* Insert(Operation* op);

  Type bool_type() const;
  Type int8_type() const;
  Type uint8_type() const;
  Type int16_type() const;
  Type int32_type() const;
  Type int64_type() const;
  Type index_type() const;
  Type bfloat16_type() const;
  Type float16_type() const;
  Type float32_type() const;
  Type float64_type() const;
  Type complex64_type() const;
  Type complex128_type() const;
  VectorType vec_type(const std::vector<Type>& elements) const;
  DenseTensorType tensor_type(DataType dtype, std::vector<int64_t> dims) const;

  BoolAttribute bool_attr(bool value) const;
  Int32Attribute int32_attr(int32_t value) const;
  Int64Attribute int64_attr(int64_t value) const;
  IndexAttribute index_attr(int64_t value) const;
  FloatAttribute float_attr(float value) const;
  DoubleAttribute double_attr(double value) const;
  StrAttribute str_attr(std::string_view value) const;
  ArrayAttribute array_attr(const std::vector<Attribute>& values) const;
  PointerAttribute pointer_attr(void* value) const;
  TypeAttribute type_attr(Type value) const;

 private:
  IrContext* context_;
  InsertionPoint point_;
};

// Restores a builder's insertion point at the end of a scope.
class InsertionGuard {
 public:
  explicit InsertionGuard(Builder& builder)
      : builder_(builder), point_(builder.insertion_point()) {}
  InsertionGuard(const InsertionGuard&) = delete;
  ~InsertionGuard() { builder_.set_insertion_point(point_); }

 private:
  Builder& builder_;
  InsertionPoint point_;
};

}  // namespace pir
