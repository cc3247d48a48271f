// Hashing and equality for the parameters of types and attributes.
//
// A key is a number, an enum, a string, a Type, an Attribute or anything else with std::hash and
// ==; a range, tuple, variant or complex of keys; or a struct that lists its fields:
//
//   auto Tie() const { return std::tie(width, is_signed); }
//
// Floats are compared by their bits, so 0.0 and -0.0 are two keys and a NaN is equal to itself.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>

namespace pir {

constexpr size_t HashCombine(size_t seed, size_t hash) {
  return seed ^ (hash + 0x9e3779b97f4a7c15 + (seed << 6) + (seed >> 2));
}

namespace detail {

template <typename T>
concept RangeKey = !std::is_same_v<T, std::string> && requires(const T& key) { key.begin(); };
template <typename T>
concept TupleKey = requires { std::tuple_size<T>::value; };
template <typename T>
concept VariantKey = requires { std::variant_size<T>::value; };

// The key as an integer, range, tuple or variant, where it stands for one.
template <typename T>
decltype(auto) Unwrap(const T& key) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(key);
  } else if constexpr (requires { key.Tie(); }) {
    return key.Tie();
  } else if constexpr (requires { key.imag(); }) {
    return std::make_tuple(key.real(), key.imag());
  } else {
    return key;
  }
}

}  // namespace detail

template <typename Key>
size_t HashKey(const Key& wrapped) {
  const auto& key = detail::Unwrap(wrapped);
  using T = std::remove_cvref_t<decltype(key)>;
  size_t hash = 0;
  auto add = [&](const auto&... items) { ((hash = HashCombine(hash, HashKey(items))), ...); };
  if constexpr (detail::RangeKey<T>) {
    for (const auto& item : key) add(item);
  } else if constexpr (detail::TupleKey<T>) {
    std::apply(add, key);
  } else if constexpr (detail::VariantKey<T>) {
    std::visit(add, key);
  } else {
    hash = std::hash<T>()(key);
  }
  return hash;
}

template <typename Key>
bool KeysEqual(const Key& wrapped_a, const Key& wrapped_b) {
  const auto& a = detail::Unwrap(wrapped_a);
  const auto& b = detail::Unwrap(wrapped_b);
  using T = std::remove_cvref_t<decltype(a)>;
  if constexpr (detail::RangeKey<T>) {
    if (a.size() != b.size()) return false;
    auto other = b.begin();
    for (const auto& item : a) {
      if (!KeysEqual<typename T::value_type>(item, *other++)) return false;
    }
    return true;
  } else if constexpr (detail::TupleKey<T>) {
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return (KeysEqual(std::get<I>(a), std::get<I>(b)) && ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  } else if constexpr (detail::VariantKey<T>) {
    auto same = [&]<typename Item>(const Item& item) { return KeysEqual(item, std::get<Item>(b)); };
    return a.index() == b.index() && std::visit(same, a);
  } else {
    return a == b;
  }
}

}  // namespace pir
