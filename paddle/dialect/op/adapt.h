// Conversions between an op's typed functions and its generic record. For generated code.
#pragma once

#include <tuple>
#include <utility>

#include "paddle/dialect/op/record.h"

namespace pir::adapt {

template <typename T>
std::vector<T> AsList(T item) {
  return {std::move(item)};
}

template <typename T>
std::vector<T> AsList(std::vector<T> items) {
  return items;
}

// What a decomposition or InferMeta returned, as one list for each result.
template <typename T>
auto Pack(T result) {
  return std::vector<decltype(AsList(std::move(result)))>{AsList(std::move(result))};
}

template <typename First, typename... Rest>
auto Pack(std::tuple<First, Rest...> results) {
  using List = decltype(AsList(std::declval<First>()));
  return std::apply([](auto&... result) { return std::vector<List>{AsList(std::move(result))...}; },
                    results);
}

template <typename... Ts>
Arguments Gather(const Ts&... arguments) {
  Arguments all;
  all.reserve(sizeof...(Ts));
  (all.emplace_back(std::in_place_type<Ts>, arguments), ...);
  return all;
}

// Out of line, so that ops of one signature share the code.
template <typename Result, typename... Ts>
[[gnu::noinline]] auto Call(Result (*function)(Ts...), const Arguments& arguments) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return Pack(function(std::get<std::decay_t<Ts>>(arguments[I])...));
  }(std::index_sequence_for<Ts...>());
}

// A typed function as a record holds it.
template <auto kFunction>
auto Generic(const Arguments& arguments) {
  return Call(kFunction, arguments);
}

// An argument as a kernel takes it.
inline Tensor Concrete(const Var& x) { return x ? x.tensor() : Tensor(); }
inline int64_t Concrete(const Dim& dim) { return dim.value(); }
inline Ints Concrete(const Shape& dims) { return ToInts(dims); }
inline Tensors Concrete(const Vars& xs) {
  Tensors tensors;
  tensors.reserve(xs.size());
  for (const Var& x : xs) tensors.push_back(x.tensor());
  return tensors;
}

}  // namespace pir::adapt
