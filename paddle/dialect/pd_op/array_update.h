#pragma once

#include "paddle/dialect/op/record.h"
#include "paddle/ir/op_base.h"

namespace pir {

// For an op whose first result is its tensor array with a few items changed. The executor changes
// the array itself when nothing else reads it, since a copy each time would make a loop quadratic.
class ArrayUpdateInterface : public OpInterfaceBase<ArrayUpdateInterface> {
 public:
  using OpInterfaceBase::OpInterfaceBase;
  struct Concept {
    // Changes `array`, which stands in for its place among the arguments. Returns the results, with
    // the first left empty.
    VarLists (*update)(Vars& array, const Arguments& arguments);
  };
};

namespace pd {

// Gives the interface to the ops of the arrays family that have it.
void AttachArrayUpdates(IrContext* context);

}  // namespace pd
}  // namespace pir
