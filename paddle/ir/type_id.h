#pragma once

#include <compare>
#include <cstddef>
#include <functional>

namespace pir {
namespace detail {

template <typename T>
struct TypeIdAnchor {
  static inline char anchor;  // Not const, so that no linker merges two of them.
};

}  // namespace detail

// The identity of a C++ class. It needs neither RTTI nor a declaration.
class TypeId {
 public:
  constexpr TypeId() = default;

  template <typename T>
  static constexpr TypeId get() {
    return TypeId(&detail::TypeIdAnchor<T>::anchor);
  }

  bool operator==(const TypeId&) const = default;
  std::strong_ordering operator<=>(TypeId other) const {
    return std::compare_three_way()(anchor_, other.anchor_);
  }
  const void* AsOpaquePointer() const { return anchor_; }

 private:
  constexpr explicit TypeId(const char* anchor) : anchor_(anchor) {}

  const char* anchor_ = nullptr;
};

}  // namespace pir

// Specialises std::hash for a handle class with `AsOpaquePointer()`.
#define PIR_HASH_HANDLE(Handle)                                  \
  template <>                                                    \
  struct std::hash<Handle> {                                     \
    size_t operator()(Handle handle) const noexcept {            \
      return std::hash<const void*>()(handle.AsOpaquePointer()); \
    }                                                            \
  }

PIR_HASH_HANDLE(pir::TypeId);

// Only for a class that crosses shared libraries built with hidden symbols: these give its
// identity one home. Both go in the global namespace, the second in one source file.
#define IR_DECLARE_EXPLICIT_TYPE_ID(Class)                                   \
  template <>                                                                \
  struct [[gnu::visibility("default")]] pir::detail::TypeIdAnchor<::Class> { \
    static char anchor;                                                      \
  };
#define IR_DEFINE_EXPLICIT_TYPE_ID(Class) char pir::detail::TypeIdAnchor<::Class>::anchor;
