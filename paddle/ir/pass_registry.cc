#include "paddle/ir/pass_registry.h"

#include "paddle/common/errors.h"

namespace pir {

PassRegistry& PassRegistry::Instance() {
  static PassRegistry registry;
  return registry;
}

bool PassRegistry::Insert(std::string name, Factory factory) {
  std::lock_guard lock(mutex_);
  return factories_.emplace(std::move(name), std::move(factory)).second;
}

bool PassRegistry::Has(std::string_view name) const {
  std::lock_guard lock(mutex_);
  return factories_.contains(name);
}

std::unique_ptr<Pass> PassRegistry::Get(std::string_view name) const {
  std::lock_guard lock(mutex_);
  auto it = factories_.find(name);
  PIR_REQUIRE(it != factories_.end(), "unknown pass '", name, "'; the passes are ", names());
  return it->second();
}

std::vector<std::string> PassRegistry::names() const {
  std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, factory] : factories_) names.push_back(name);
  return names;
}

}  // namespace pir
