#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/ir/pass.h"

namespace pir {

// Makes passes by name, for tools. Safe to use from several threads.
class PassRegistry {
 public:
  using Factory = std::function<std::unique_ptr<Pass>()>;

  // The one that REGISTER_IR_PASS fills. Others may be constructed.
  static PassRegistry& Instance();

  // False, keeping the first, if the name is taken.
  bool Insert(std::string name, Factory factory);
  bool Has(std::string_view name) const;
  // A new pass. An unknown name throws, listing the known ones.
  std::unique_ptr<Pass> Get(std::string_view name) const;
  std::vector<std::string> names() const;

 private:
  mutable std::recursive_mutex mutex_;
  std::map<std::string, Factory, std::less<>> factories_;
};

}  // namespace pir

// Both go in the global namespace. A pass in a static library is linked in, and so registered,
// only if the program says USE_PIR_PASS.
#define REGISTER_IR_PASS(name, Class) \
  bool pir_pass_registered_##name =   \
      ::pir::PassRegistry::Instance().Insert(#name, [] { return std::make_unique<Class>(); })
#define USE_PIR_PASS(name)                \
  extern bool pir_pass_registered_##name; \
  [[gnu::used, gnu::retain]] static const bool* pir_pass_used_##name = &pir_pass_registered_##name
