#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/ir/interface_map.h"
#include "paddle/ir/type_id.h"

namespace pir {

class Dialect;
class IrContext;
class Operation;

// What a dialect registers about an op class. Op<> fills it in. The attribute names must outlive
// the context; the rest is copied.
struct OpDefinition {
  TypeId id;
  std::string_view name;
  std::span<const char* const> attribute_names;
  std::span<const InterfaceValue> traits_and_interfaces;
  void (*verify_sig)(Operation*) = nullptr;
  void (*verify_region)(Operation*) = nullptr;
};

struct OpInfoImpl {
  OpInfoImpl(const OpDefinition& definition, Dialect* dialect);

  Dialect* dialect;
  TypeId id;
  std::string name;
  std::span<const char* const> attribute_names;
  InterfaceMap interfaces;
  std::vector<void (*)(Operation*)> sig_checks;  // The traits' in order, then the op's own.
  void (*verify_region)(Operation*);
};

// A nullable handle to a context's record of one op class. A null one has no name, trait or
// interface.
class OpInfo {
 public:
  OpInfo() = default;
  OpInfo(std::nullptr_t) {}  // NOLINT(google-explicit-constructor)
  explicit OpInfo(OpInfoImpl* impl) : impl_(impl) {}

  explicit operator bool() const { return impl_ != nullptr; }
  bool operator==(const OpInfo&) const = default;

  const std::string& name() const;
  TypeId id() const { return impl_ ? impl_->id : TypeId(); }
  Dialect* dialect() const { return impl_ ? impl_->dialect : nullptr; }
  IrContext* ir_context() const;
  std::span<const char* const> GetAttributesName() const {
    return impl_ ? impl_->attribute_names : std::span<const char* const>();
  }

  bool HasTrait(TypeId id) const { return impl_ && impl_->interfaces.Find(id); }
  bool HasInterface(TypeId id) const { return HasTrait(id); }
  template <typename Trait>
  bool HasTrait() const {
    return HasTrait(TypeId::get<Trait>());
  }
  template <typename Interface>
  bool HasInterface() const {
    return HasInterface(TypeId::get<Interface>());
  }

  // Null if the op lacks the interface.
  template <typename Interface>
  const typename Interface::Concept* GetInterfaceImpl() const {
    return impl_ ? impl_->interfaces.FindModel<Interface>() : nullptr;
  }

  // Adds `InterfaceValue::Get<Interface, Model>()`, in this context only. Throws on a duplicate.
  void AttachInterface(InterfaceValue value) const;

  // An error from these two is prefixed with the op's name.
  void VerifySig(Operation* op) const;
  void VerifyRegion(Operation* op) const;

  const void* AsOpaquePointer() const { return impl_; }

 private:
  OpInfoImpl* impl_ = nullptr;
};

}  // namespace pir

PIR_HASH_HANDLE(pir::OpInfo);
