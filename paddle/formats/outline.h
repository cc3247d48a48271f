#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "paddle/ir/type.h"

namespace pir {

// What a program file tells without being imported, and so even if it cannot be. Ops have the
// file's own names.
struct ModelOutline {
  // The type is null unless it is a tensor's that we can hold.
  using Ports = std::vector<std::pair<std::string, Type>>;

  Ports inputs;
  Ports outputs;
  std::map<std::string, int64_t> op_counts;
  std::set<std::string> unsupported_ops;
  double weight_elements = 0;
};

}  // namespace pir
