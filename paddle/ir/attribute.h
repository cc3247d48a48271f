#pragma once

#include <iosfwd>
#include <map>
#include <string>

#include "paddle/ir/storage.h"

namespace pir {

// A nullable handle to a constant. Within a context, equal attributes are the same pointer.
class Attribute : public StorageHandle<Attribute> {
 public:
  using StorageHandle::StorageHandle;

  friend bool operator==(Attribute a, Attribute b) { return a.storage() == b.storage(); }
  IrContext* ir_context() const;
};

std::ostream& operator<<(std::ostream& os, Attribute attribute);

using AttributeMap = std::map<std::string, Attribute, std::less<>>;

// The base of an attribute class, used like TypeBase. The text is `(<dialect>.<name>)<value>`,
// where `Print` and `Parse` handle the value.
template <typename Self, typename Key, typename... Interfaces>
using AttrBase = StorageUser<Self, Attribute, Key, Interfaces...>;

}  // namespace pir

PIR_HASH_HANDLE(pir::Attribute);
