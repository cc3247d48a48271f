#include "paddle/ir/storage.h"

#include <mutex>
#include <unordered_map>

#include "paddle/common/errors.h"
#include "paddle/ir/attribute.h"
#include "paddle/ir/dialect.h"
#include "paddle/ir/ir_context.h"
#include "paddle/ir/type.h"

namespace pir {

struct StorageManager::Impl {
  struct Kind {
    Kind(const KindDefinition& definition, Dialect* dialect) : record(definition, dialect) {}

    const StorageBase* Find(size_t hash, FunctionRef<bool(const StorageBase&)> matches) const {
      for (auto [it, end] = instances.equal_range(hash); it != end; ++it) {
        if (matches(*it->second)) return it->second.get();
      }
      return nullptr;
    }

    AbstractKind record;
    std::unordered_multimap<size_t, std::unique_ptr<StorageBase>> instances;
  };

  std::mutex mutex;
  std::unordered_map<TypeId, Kind> kinds;
};

StorageManager::StorageManager() : impl_(std::make_unique<Impl>()) {}
StorageManager::~StorageManager() = default;

StorageManager& StorageManager::Of(IrContext* context) {
  PIR_REQUIRE(context, "a type or attribute needs a context, but got null");
  return context->storage_manager();
}

const AbstractKind* StorageManager::Register(const KindDefinition& definition, Dialect* dialect) {
  std::lock_guard lock(impl_->mutex);
  return &impl_->kinds.try_emplace(definition.type_id, definition, dialect).first->second.record;
}

void StorageManager::Unregister(const Dialect* dialect) {
  std::lock_guard lock(impl_->mutex);
  std::erase_if(impl_->kinds, [&](auto& entry) { return entry.second.record.dialect == dialect; });
}

const StorageBase* StorageManager::GetOrCreate(TypeId id, std::string_view name, size_t hash,
                                               FunctionRef<bool(const StorageBase&)> matches,
                                               FunctionRef<StorageBase*()> construct) {
  std::unique_lock lock(impl_->mutex);
  auto it = impl_->kinds.find(id);
  PIR_REQUIRE(it != impl_->kinds.end(), "the type or attribute class '", name,
              "' is not registered in this context; register its dialect first");
  Impl::Kind& kind = it->second;
  if (const StorageBase* found = kind.Find(hash, matches)) return found;

  // Constructing may ask for other types, and meanwhile another thread may add this one.
  lock.unlock();
  std::unique_ptr<StorageBase> storage(construct());
  storage->kind_ = &kind.record;
  lock.lock();
  if (const StorageBase* found = kind.Find(hash, matches)) return found;
  return kind.instances.emplace(hash, std::move(storage))->second.get();
}

IrContext* Type::ir_context() const { return *this ? dialect().ir_context() : nullptr; }
IrContext* Attribute::ir_context() const { return *this ? dialect().ir_context() : nullptr; }

}  // namespace pir
