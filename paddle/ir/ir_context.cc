#include "paddle/ir/ir_context.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <mutex>
#include <unordered_map>

#include "paddle/common/errors.h"
#include "paddle/ir/builtin_dialect.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/ir/dialect.h"
#include "paddle/ir/storage.h"

namespace pir {

struct IrContext::Impl {
  // Held while a dialect is constructed, so no other thread finds it or its ops half made. That
  // constructor may register further dialects.
  std::recursive_mutex mutex;
  StorageManager storage;
  std::unordered_map<std::string_view, std::unique_ptr<OpInfoImpl>> ops;
  std::map<std::string_view, std::unique_ptr<Dialect>> dialects;  // Last, so destroyed first.
};

IrContext::IrContext() : impl_(std::make_unique<Impl>()) {
  GetOrRegisterDialect<BuiltinDialect>();
  GetOrRegisterDialect<ControlFlowDialect>();
}

IrContext::~IrContext() { impl_->dialects.clear(); }

IrContext* IrContext::Instance() {
  static auto* context = new IrContext;  // Never destroyed: static objects may still use it.
  return context;
}

Dialect* IrContext::GetOrRegisterDialect(std::string_view name, TypeId id,
                                         FunctionRef<Dialect*()> create) {
  std::lock_guard lock(impl_->mutex);
  if (Dialect* dialect = GetRegisteredDialect(name)) {
    PIR_REQUIRE(dialect->id() == id, "another dialect is registered as '", name, "'");
    return dialect;
  }
  std::unique_ptr<Dialect> dialect(create());
  PIR_REQUIRE(dialect->name() == name && dialect->id() == id, "dialect '", name,
              "' must pass its own name and TypeId to the Dialect constructor");
  std::string_view key = dialect->name();
  return impl_->dialects.emplace(key, std::move(dialect)).first->second.get();
}

Dialect* IrContext::GetRegisteredDialect(std::string_view name) const {
  std::lock_guard lock(impl_->mutex);
  auto it = impl_->dialects.find(name);
  return it == impl_->dialects.end() ? nullptr : it->second.get();
}

OpInfo IrContext::GetRegisteredOpInfo(std::string_view name) const {
  std::lock_guard lock(impl_->mutex);
  auto it = impl_->ops.find(name);
  return it == impl_->ops.end() ? OpInfo() : OpInfo(it->second.get());
}

OpInfo IrContext::GetOpInfo(std::string_view name) const {
  if (OpInfo info = GetRegisteredOpInfo(name)) return info;
  std::string_view dialect = name.substr(0, name.find('.'));
  PIR_REQUIRE(GetRegisteredDialect(dialect), "unknown op '", name, "': dialect '", dialect,
              "' is not registered");
  Throw("unknown op '", name, "'");
}

std::vector<Dialect*> IrContext::GetRegisteredDialects() const {
  std::lock_guard lock(impl_->mutex);
  std::vector<Dialect*> dialects;
  for (const auto& [name, dialect] : impl_->dialects) dialects.push_back(dialect.get());
  return dialects;
}

std::vector<OpInfo> IrContext::GetRegisteredOpInfos() const {
  std::lock_guard lock(impl_->mutex);
  std::vector<OpInfo> infos;
  for (const auto& [name, impl] : impl_->ops) infos.emplace_back(impl.get());
  std::ranges::sort(infos, {}, &OpInfo::name);
  return infos;
}

StorageManager& IrContext::storage_manager() const { return impl_->storage; }

void IrContext::RegisterOp(const OpDefinition& definition, Dialect* dialect) {
  std::lock_guard lock(impl_->mutex);
  auto info = std::make_unique<OpInfoImpl>(definition, dialect);
  std::string_view name = info->name;
  if (!impl_->ops.try_emplace(name, std::move(info)).second) {
    std::clog << "warning: op " << name << " is registered twice; the first is kept\n";
  }
}

void IrContext::Unregister(const Dialect* dialect) {
  std::lock_guard lock(impl_->mutex);
  std::erase_if(impl_->ops, [&](const auto& entry) { return entry.second->dialect == dialect; });
  impl_->storage.Unregister(dialect);
}

}  // namespace pir
