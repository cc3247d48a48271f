#pragma once

#include <iosfwd>

#include "paddle/ir/storage.h"

namespace pir {

// A nullable handle. Within a context, equal types are the same pointer.
class Type : public StorageHandle<Type> {
 public:
  using StorageHandle::StorageHandle;

  friend bool operator==(Type a, Type b) { return a.storage() == b.storage(); }
  IrContext* ir_context() const;
};

std::ostream& operator<<(std::ostream& os, Type type);

// The base of a type class. `Key` holds its parameters (see storage_key.h), or is a custom
// TypeStorage. With the three members below, the text `<dialect>.<name><parameters>` prints and
// parses; a type without parameters needs only the name.
//
//   class FixedType : public TypeBase<FixedType, int64_t> {
//    public:
//     static std::string_view name() { return "fixed"; }
//     void Print(IrPrinter& printer) const;  // The parameters, such as `<8>`.
//     static FixedType Parse(IrParser& parser);
//   };
//   FixedType::get(context, 8).data() == 8
template <typename Self, typename Key = NoKey, typename... Interfaces>
using TypeBase = StorageUser<Self, Type, Key, Interfaces...>;

// The base of an interface of types. Like an op interface, it has a Concept and a Model<T>.
template <typename Self>
class TypeInterfaceBase : public Type {
 public:
  static Self DynCast(const StorageBase* storage) {
    Self self{};
    self.impl_ = storage->kind().interfaces.template FindModel<Self>();
    if (self.impl_) static_cast<Type&>(self) = Type(storage);
    return self;
  }

 protected:
  auto* impl() const { return static_cast<const typename Self::Concept*>(impl_); }

 private:
  const void* impl_ = nullptr;
};

}  // namespace pir

PIR_HASH_HANDLE(pir::Type);
