// IR text without its boilerplate, so that a case can be read at a glance. A line is
//
//   %result ... = op %operand ... attribute=value ... : type ... { %argument ...
//
// and all but the op may be missing. Result types are inferred unless they are given. Inputs and
// outputs need no names, parameters are filled at random, and a mutable attribute may be a literal.
#pragma once

#include <map>
#include <string>

#include "test/cinn/compiler_test.h"

namespace pir {

std::string ShortText(const Program& program);

class ShortTextTest : public CompilerTest {
 protected:
  // Adds the ops to `program`.
  void Parse(const std::string& text);

  std::mt19937 random;

 private:
  void ParseLine(const std::string& line);
  Operation* Create(const std::string& name, const Values& operands, const Attributes& attributes,
                    const std::vector<Type>& types);

  std::map<std::string, Value> values_;
};

}  // namespace pir
