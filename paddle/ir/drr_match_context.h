#pragma once

#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "paddle/common/errors.h"
#include "paddle/ir/builtin_attribute.h"
#include "paddle/ir/value.h"

namespace pir::drr {
namespace detail {

// The builtin attribute class that holds a C++ value. Only their return types are used.
BoolAttribute HolderOf(bool);
Int32Attribute HolderOf(int32_t);
Int64Attribute HolderOf(int64_t);
FloatAttribute HolderOf(float);
DoubleAttribute HolderOf(double);
StrAttribute HolderOf(const char*);
StrAttribute HolderOf(const std::string&);

template <typename T>
concept Vector = std::is_same_v<T, std::vector<typename T::value_type>>;

template <typename T>
Attribute ToAttribute(IrContext* context, const T& value) {
  if constexpr (std::is_base_of_v<Attribute, T>) {
    return value;
  } else if constexpr (Vector<T>) {
    std::vector<Attribute> items;
    for (const typename T::value_type& item : value) items.push_back(ToAttribute(context, item));
    return ArrayAttribute::get(context, items);
  } else {
    return decltype(HolderOf(value))::get(context, value);
  }
}

template <typename T>
T FromAttribute(Attribute attribute) {
  if constexpr (std::is_same_v<T, Attribute>) {
    return attribute;
  } else if constexpr (std::is_base_of_v<Attribute, T>) {
    PIR_REQUIRE(attribute.isa<T>(), "expected an attribute of kind ", T::name(), ", but got ",
                attribute);
    return attribute.dyn_cast<T>();
  } else if constexpr (Vector<T>) {
    T items;
    for (Attribute item : FromAttribute<ArrayAttribute>(attribute).data()) {
      items.push_back(FromAttribute<typename T::value_type>(item));
    }
    return items;
  } else {
    return FromAttribute<decltype(HolderOf(T()))>(attribute).data();
  }
}

}  // namespace detail

// What a source pattern's names are bound to. An unknown name throws.
class MatchContext {
 public:
  IrContext* ir_context() const { return context_; }

  Value Tensor(std::string_view name) const;

  // T is an attribute class, a bool, int32_t, int64_t, float, double or std::string, or a
  // std::vector of such.
  template <typename T = Attribute>
  T Attr(std::string_view name) const {
    return detail::FromAttribute<T>(FindAttribute(name));
  }

 private:
  friend class Rule;

  Attribute FindAttribute(std::string_view name) const;

  IrContext* context_ = nullptr;
  std::map<std::string, Value, std::less<>> values_;
  AttributeMap attributes_;
  std::vector<Operation*> ops_;
};

}  // namespace pir::drr
