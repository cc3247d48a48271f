// What drr_pattern.cc records about one half of a rule, for drr_rule.cc to match or build.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "paddle/ir/drr_pattern.h"

namespace pir::drr {

struct OpCall {
  std::string name;
  AttrSpecs attributes;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

struct Constraint {
  std::function<bool(const MatchContext&)> holds;
  std::string reason;
};

class PatternGraph {
 public:
  std::vector<OpCall> calls;
  std::map<std::string, Tensor> tensors;
  std::map<std::string, std::string> aliases;  // From `Tensor("out") = Tensor("x")`: out to x.
  std::vector<Constraint> constraints;
};

}  // namespace pir::drr
