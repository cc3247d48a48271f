// What the compiler makes of a model. Each function takes the program as it was loaded, and answers
// for its ops by their labels, such as "pd_op.relu:7".
#pragma once

#include <map>
#include <memory>
#include <string>

#include "paddle/ir/program.h"
#include "paddle/shape/dim.h"

namespace pir {

using Reasons = std::map<std::string, std::string>;

// Gives the named inputs other extents.
void SetInputShapes(Program& program, const std::map<std::string, Ints>& shapes);

// The IR after the last run of a pass of the optimised plan.
std::string TextAfterPass(std::unique_ptr<Program> program, const std::string& pass);

// The ops that load, but have a setting or an operand that we lack.
Reasons UnsupportedUses(const Program& program);

// The ops that are left, wholly or in part, to plain kernels.
Reasons UnfusedOps(std::unique_ptr<Program> program);

// The multiplies in one call of each op that is a convolution or a matrix product, or is made of
// them. NaN where an extent is known only at run time.
std::map<std::string, double> CountMultiplies(std::unique_ptr<Program> program);

}  // namespace pir
