#pragma once

#include <string>

#include "paddle/common/function_ref.h"

namespace pir {

class Operation;
class Program;

// Throws at the first fault, naming the op. It runs each op's signature, trait and region checks,
// and checks that every value is defined before its uses, that terminators end their blocks, and
// that no type, attribute or op comes from another context. Takes linear time.
void Verify(Operation* op, bool recursive = true);
void Verify(const Program& program);

// The same, with `place` to say where the faulty op is. The default is its index in print order.
void Verify(Operation* op, FunctionRef<std::string(const Operation&)> place);

}  // namespace pir
