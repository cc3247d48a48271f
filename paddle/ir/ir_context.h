#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "paddle/common/function_ref.h"
#include "paddle/ir/op_info.h"
#include "paddle/ir/type_id.h"

namespace pir {

class Dialect;
class StorageManager;

// Owns dialects, op records, types and attributes. `builtin` and `cf` are always registered.
// Contexts are independent of each other, and each is safe to use from several threads. One made
// with std::make_shared is kept alive by its programs.
class IrContext : public std::enable_shared_from_this<IrContext> {
 public:
  IrContext();
  ~IrContext();

  // A process-wide context for callers who want one. The library itself never uses it.
  static IrContext* Instance();

  // `D` has a static `name()` and a constructor from IrContext*.
  template <typename D>
  D* GetOrRegisterDialect() {
    return static_cast<D*>(
        GetOrRegisterDialect(D::name(), TypeId::get<D>(), [this] { return new D(this); }));
  }

  // These three give null for what is not registered.
  Dialect* GetRegisteredDialect(std::string_view name) const;
  OpInfo GetRegisteredOpInfo(std::string_view name) const;
  template <typename D>
  D* GetRegisteredDialect() const {
    return dynamic_cast<D*>(GetRegisteredDialect(D::name()));
  }

  // Throws for an op that is not registered.
  OpInfo GetOpInfo(std::string_view name) const;

  // Sorted by name.
  std::vector<Dialect*> GetRegisteredDialects() const;
  std::vector<OpInfo> GetRegisteredOpInfos() const;

  StorageManager& storage_manager() const;

 private:
  friend class Dialect;

  Dialect* GetOrRegisterDialect(std::string_view name, TypeId id, FunctionRef<Dialect*()> create);
  void RegisterOp(const OpDefinition& definition, Dialect* dialect);
  void Unregister(const Dialect* dialect);

  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pir
