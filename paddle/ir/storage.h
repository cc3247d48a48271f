// What types and attributes share: both are handles to immutable storage, uniqued per context.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "paddle/common/function_ref.h"
#include "paddle/ir/interface_map.h"
#include "paddle/ir/storage_key.h"
#include "paddle/ir/type_id.h"

namespace pir {

class Dialect;
class IrContext;
class IrParser;
class IrPrinter;
class StorageBase;

// What a dialect registers about a type or attribute class. The last three are optional.
struct KindDefinition {
  TypeId type_id;
  std::span<const InterfaceValue> interfaces;
  std::string_view name;
  void (*print)(const StorageBase*, IrPrinter&) = nullptr;
  const StorageBase* (*parse)(IrParser&, IrContext*) = nullptr;
};

// A context's record of one type or attribute class.
struct AbstractKind {
  AbstractKind(const KindDefinition& definition, Dialect* dialect)
      : type_id(definition.type_id),
        dialect(dialect),
        name(definition.name),
        print(definition.print),
        parse(definition.parse),
        interfaces(definition.interfaces) {}

  TypeId type_id;
  Dialect* dialect;
  std::string_view name;
  decltype(KindDefinition::print) print;
  decltype(KindDefinition::parse) parse;
  InterfaceMap interfaces;
};
using AbstractType = AbstractKind;
using AbstractAttribute = AbstractKind;

// A custom storage class derives from this, as TypeStorage or AttributeStorage, and has the
// members that KeyedStorage has.
class StorageBase {
 public:
  virtual ~StorageBase() = default;
  const AbstractKind& kind() const { return *kind_; }

 private:
  friend class StorageManager;
  const AbstractKind* kind_ = nullptr;
};
using TypeStorage = StorageBase;
using AttributeStorage = StorageBase;

// Storage that holds its key and nothing else. See storage_key.h for what a key may be.
template <typename Key>
class KeyedStorage : public StorageBase {
 public:
  using ParamKey = Key;

  explicit KeyedStorage(Key key) : key_(std::move(key)) {}
  static KeyedStorage* Construct(const Key& key) { return new KeyedStorage(key); }
  static size_t HashValue(const Key& key) { return HashKey(key); }
  bool operator==(const Key& key) const { return KeysEqual(key_, key); }
  const Key& GetAsKey() const { return key_; }

 private:
  Key key_;
};

// The key of a class without parameters.
using NoKey = std::tuple<>;

// Owns and uniques the storage of one context. Safe to use from several threads.
class StorageManager {
 public:
  StorageManager();
  ~StorageManager();
  static StorageManager& Of(IrContext* context);

  // Keeps the first record of a class that is registered twice.
  const AbstractKind* Register(const KindDefinition& definition, Dialect* dialect);
  void Unregister(const Dialect* dialect);

  // Throws if the class `id` is not registered; `name` is for that message.
  const StorageBase* GetOrCreate(TypeId id, std::string_view name, size_t hash,
                                 FunctionRef<bool(const StorageBase&)> matches,
                                 FunctionRef<StorageBase*()> construct);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// The common part of Type and Attribute. `isa` and `dyn_cast` accept a null handle.
template <typename Handle>
class StorageHandle {
 public:
  StorageHandle() = default;
  StorageHandle(std::nullptr_t) {}  // NOLINT(google-explicit-constructor)
  explicit StorageHandle(const StorageBase* storage) : storage_(storage) {}

  explicit operator bool() const { return storage_ != nullptr; }

  template <typename T>
  T dyn_cast() const {
    return storage_ ? T::DynCast(storage_) : T();
  }
  template <typename T>
  bool isa() const {
    return static_cast<bool>(dyn_cast<T>());
  }

  TypeId type_id() const { return storage_->kind().type_id; }
  Dialect& dialect() const { return *storage_->kind().dialect; }
  const StorageBase* storage() const { return storage_; }
  const void* AsOpaquePointer() const { return storage_; }

 private:
  const StorageBase* storage_ = nullptr;
};

// The base of a concrete type or attribute class; see TypeBase and AttrBase.
template <typename Self, typename Handle, typename KeyOrStorage, typename... Interfaces>
class StorageUser : public Handle {
 public:
  using Base = StorageUser;
  using Storage = std::conditional_t<std::is_base_of_v<StorageBase, KeyOrStorage>, KeyOrStorage,
                                     KeyedStorage<KeyOrStorage>>;
  using ParamKey = typename Storage::ParamKey;

  static Self get(IrContext* context, const ParamKey& key) {
    return Wrap(StorageManager::Of(context).GetOrCreate(
        TypeId::get<Self>(), Self::name(), Storage::HashValue(key),
        [&](const StorageBase& other) {
          return static_cast<const Storage&>(other).operator==(key);
        },
        [&]() -> StorageBase* { return Storage::Construct(key); }));
  }
  template <typename... Params>
    requires(sizeof...(Params) > 1 || (sizeof...(Params) == 0 && std::is_same_v<ParamKey, NoKey>))
  static Self get(IrContext* context, Params&&... params) {
    return get(context, ParamKey(std::forward<Params>(params)...));
  }

  // The parameters.
  decltype(auto) data() const { return storage()->GetAsKey(); }
  const Storage* storage() const { return static_cast<const Storage*>(Handle::storage()); }

  static std::string_view name() { return {}; }

  static Self DynCast(const StorageBase* storage) {
    return Wrap(storage->kind().type_id == TypeId::get<Self>() ? storage : nullptr);
  }

  static KindDefinition Definition() {
    static_assert(sizeof(Self) == sizeof(Handle), "parameters belong in the key");
    static const InterfaceValue interfaces[] = {
        InterfaceValue::Get<Interfaces, typename Interfaces::template Model<Self>>()..., {}};
    KindDefinition kind{TypeId::get<Self>(), {interfaces, sizeof...(Interfaces)}, Self::name()};
    if constexpr (requires(Self self, IrPrinter& printer) { self.Print(printer); }) {
      kind.print = [](const StorageBase* self, IrPrinter& printer) { Wrap(self).Print(printer); };
    }
    if constexpr (requires(IrParser& parser) { Self::Parse(parser); }) {
      kind.parse = [](IrParser& parser, IrContext*) -> const StorageBase* {
        return Self::Parse(parser).storage();
      };
    } else if constexpr (std::is_same_v<ParamKey, NoKey>) {
      kind.parse = [](IrParser&, IrContext* context) -> const StorageBase* {
        return get(context).storage();
      };
    }
    return kind;
  }

 private:
  static Self Wrap(const StorageBase* storage) {
    Self self{};
    static_cast<Handle&>(self) = Handle(storage);
    return self;
  }
};

}  // namespace pir
