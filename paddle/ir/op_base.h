// Op classes, traits and interfaces are all nullable, typed views of an Operation*.
#pragma once

#include <type_traits>

#include "paddle/ir/operation.h"

namespace pir {

class Builder;

class OpBase {
 public:
  OpBase() = default;
  explicit OpBase(Operation* op) : operation_(op) {}

  explicit operator bool() const { return operation_ != nullptr; }
  operator Operation*() const { return operation_; }  // NOLINT(google-explicit-constructor)
  Operation* operator->() const { return operation_; }
  Operation* operation() const { return operation_; }

  IrContext* ir_context() const { return operation_->ir_context(); }
  uint32_t num_operands() const { return operation_->num_operands(); }
  uint32_t num_results() const { return operation_->num_results(); }
  Value operand_source(size_t index) const { return operation_->operand_source(index); }
  Value result(size_t index) const { return operation_->result(index); }
  const AttributeMap& attributes() const { return operation_->attributes(); }
  Attribute attribute(std::string_view key) const { return operation_->attribute(key); }
  template <typename AttrT>
  AttrT attribute(std::string_view key) const {
    return operation_->attribute<AttrT>(key);
  }

 private:
  Operation* operation_ = nullptr;
};

// A trait is a tag. It may have methods, and a `static void Verify(Operation*)` that throws.
//
//   class PureTrait : public OpTraitBase<PureTrait> {};
template <typename Self>
class OpTraitBase : public OpBase {
 public:
  using OpBase::OpBase;

  static Self DynCast(Operation* op) {
    if constexpr (std::is_default_constructible_v<Self>) {
      Self self{};
      if (op->HasTrait<Self>()) static_cast<OpBase&>(self) = OpBase(op);
      return self;
    } else {
      return Self(op->HasTrait<Self>() ? op : nullptr);
    }
  }

  static InterfaceValue Describe(const void* /*op_class*/) {
    if constexpr (requires(Operation* op) { Self::Verify(op); }) {
      return {TypeId::get<Self>(), nullptr, &Self::Verify};
    } else {
      return {TypeId::get<Self>()};
    }
  }
};

// An interface has a Concept, which is a table of functions, and a Model<ConcreteOp> that fills
// the table in:
//
//   class CostInterface : public OpInterfaceBase<CostInterface> {
//    public:
//     using OpInterfaceBase::OpInterfaceBase;
//     struct Concept {
//       int (*cost)(Operation*);
//     };
//     template <typename ConcreteOp>
//     struct Model : Concept {
//       Model() : Concept{[](Operation* op) { return ConcreteOp(op).Cost(); }} {}
//     };
//     int Cost() const { return impl()->cost(operation()); }
//   };
template <typename Self>
class OpInterfaceBase : public OpBase {
 public:
  OpInterfaceBase() = default;
  explicit OpInterfaceBase(Operation* op, const void* impl = nullptr) : OpBase(op), impl_(impl) {}

  static Self DynCast(Operation* op) {
    auto* impl = op->info().GetInterfaceImpl<Self>();
    return Self(impl ? op : nullptr, impl);
  }

  template <typename ConcreteOp>
  static InterfaceValue Describe(const ConcreteOp* /*op_class*/) {
    return InterfaceValue::Get<Self, typename Self::template Model<ConcreteOp>>();
  }

 protected:
  auto* impl() const { return static_cast<const typename Self::Concept*>(impl_); }

 private:
  const void* impl_ = nullptr;
};

// The base of an op class. Only `using Op::Op` and `name` are required:
//
//   class AddOp : public Op<AddOp, OneResultTrait, CostInterface> {
//    public:
//     using Op::Op;
//     static const char* name() { return "toy.add"; }
//     static constexpr uint32_t attributes_num = 1;
//     static constexpr const char* attributes_name[] = {"saturate"};
//     static void Build(Builder& builder, OperationArgument& argument, Value x, Value y);
//     void VerifySig() const;     // Run on creation, after the traits' checks, and by Verify.
//     void VerifyRegion() const;  // Run by Verify.
//   };
//
// A verifier throws, and need not name the op: that prefix is added.
template <typename Self, typename... TraitsAndInterfaces>
class Op : public OpBase {
 public:
  using OpBase::OpBase;

  static Self DynCast(Operation* op) {
    return Self(op->info().id() == TypeId::get<Self>() ? op : nullptr);
  }

  static OpDefinition Definition() {
    static_assert(sizeof(Self) == sizeof(OpBase), "an op class is a view, with no data members");
    OpDefinition op{TypeId::get<Self>(), Self::name()};
    if constexpr (sizeof...(TraitsAndInterfaces) > 0) {
      static const InterfaceValue values[] = {
          TraitsAndInterfaces::Describe(static_cast<const Self*>(nullptr))...};
      op.traits_and_interfaces = values;
    }
    if constexpr (requires { Self::attributes_name[0]; }) {
      op.attribute_names = {Self::attributes_name, Self::attributes_num};
    }
    if constexpr (requires(Self self) { self.VerifySig(); }) {
      op.verify_sig = [](Operation* self) { Self(self).VerifySig(); };
    }
    if constexpr (requires(Self self) { self.VerifyRegion(); }) {
      op.verify_region = [](Operation* self) { Self(self).VerifyRegion(); };
    }
    return op;
  }
};

// For verifiers: throws unless the op has these numbers of parts. kAnyCount skips a check.
inline constexpr int kAnyCount = -1;
void VerifyCounts(const Operation* op, int operands, int results, int regions = 0);

}  // namespace pir
