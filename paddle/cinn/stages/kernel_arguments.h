#pragma once

#include "paddle/cinn/stages/stage.h"

namespace pir::cinn {

// Takes the run-time sizes and the learnt scalars out of a kernel, so that layers which differ only
// in those share their code. Each leaves a symbol behind, numbered by its place among the values.
class KernelArguments {
 public:
  const Shape& values() const { return values_; }

  // A new argument, whatever its value.
  Dim Add(const Dim& value);
  // These leave constants alone, and give equal sizes one argument.
  void Replace(Dim& dim);
  void Replace(Shape& dims);
  void Replace(Node& node);

 private:
  Shape values_;
};

}  // namespace pir::cinn
