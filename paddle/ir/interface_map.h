#pragma once

#include <atomic>
#include <span>

#include "paddle/ir/type_id.h"

namespace pir {

class Operation;

// An interface with the model that implements it, or a trait, which has no model.
struct InterfaceValue {
  template <typename Interface, typename Model>
  static InterfaceValue Get() {
    static const Model model;
    return {TypeId::get<Interface>(), static_cast<const typename Interface::Concept*>(&model)};
  }

  TypeId id;
  const void* model = nullptr;
  void (*verify)(Operation*) = nullptr;
};

// The traits and interfaces of one class, sorted by id. Look-ups take no lock, even while another
// thread inserts.
class InterfaceMap {
 public:
  explicit InterfaceMap(std::span<const InterfaceValue> values);
  ~InterfaceMap();

  // Null if absent.
  const InterfaceValue* Find(TypeId id) const;

  template <typename Interface>
  const typename Interface::Concept* FindModel() const {
    const InterfaceValue* value = Find(TypeId::get<Interface>());
    return static_cast<const typename Interface::Concept*>(value ? value->model : nullptr);
  }

  // False, changing nothing, if the id is there already.
  bool Insert(InterfaceValue value);

 private:
  struct Table;
  std::atomic<const Table*> table_;
};

}  // namespace pir
