#include "paddle/ir/interface_map.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace pir {

// A table never changes. Inserting publishes a new one, which keeps the old alive for its readers.
struct InterfaceMap::Table {
  Table(std::vector<InterfaceValue> unsorted, const Table* previous)
      : values(std::move(unsorted)), previous(previous) {
    std::ranges::sort(values, {}, &InterfaceValue::id);
  }

  std::vector<InterfaceValue> values;
  std::unique_ptr<const Table> previous;
};

InterfaceMap::InterfaceMap(std::span<const InterfaceValue> values)
    : table_(new Table({values.begin(), values.end()}, nullptr)) {}

InterfaceMap::~InterfaceMap() { delete table_.load(); }

const InterfaceValue* InterfaceMap::Find(TypeId id) const {
  const std::vector<InterfaceValue>& values = table_.load(std::memory_order_acquire)->values;
  auto it = std::ranges::lower_bound(values, id, {}, &InterfaceValue::id);
  return it != values.end() && it->id == id ? &*it : nullptr;
}

bool InterfaceMap::Insert(InterfaceValue value) {
  static std::mutex writers;
  std::lock_guard lock(writers);
  if (Find(value.id)) return false;
  std::vector<InterfaceValue> values = table_.load()->values;
  values.push_back(value);
  table_ = new Table(std::move(values), table_.load());
  return true;
}

}  // namespace pir
