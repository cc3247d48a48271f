#pragma once

#include <functional>

#include "paddle/ir/program.h"

namespace pir {

struct DecomposeOptions {
  // Ops for which this is false stay whole. If it is empty, none does.
  std::function<bool(const Operation&)> should_decompose;
  // Records on each new op the source op that it came from.
  bool record_sources = false;
};

// Runs a pd_op program symbolically, and replaces it with the trace.
//
// Dynamic extents of inputs become symbols, and every tensor gets an exact type. Ops turn into
// their primitives, arithmetic on constants is folded, and arithmetic on shapes becomes dim
// expressions. What had to be assumed on the way becomes a prim.guard. An integer that only a run
// can tell, such as a count of boxes or a loop counter, is a new symbol, which a prim.bind or
// prim.read defines.
//
// An op stays as it is, to be worked out at run time, if it takes a tensor array or a tensor of
// unknown rank, if it needs a number where there is only an expression, or if it is bound to fail.
void Decompose(Program& program, const DecomposeOptions& options = {});

}  // namespace pir
