// A model's ops and the data between them, under the names that hooks use.
#pragma once

#include <string>
#include <vector>

#include "paddle/ir/program.h"

namespace pir {

struct GraphOp {
  struct Result {
    std::string name;
    Type type;
  };

  std::string label;  // Such as "pd_op.relu:7".
  // Positions in the list. The parent is the `if` or `while` that holds the op, or -1.
  int parent = -1;
  // The ops whose results it reads. One that comes later is read from a loop's last iteration.
  std::vector<int> inputs;
  std::vector<Result> results;
};

// The inputs, the outputs and the ops that compute, in the order in which they finish: a loop
// follows its body. Weights, and the ops that only pack or yield tensors, are looked through.
std::vector<GraphOp> DescribeGraph(const Program& program);

}  // namespace pir
