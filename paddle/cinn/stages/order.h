#pragma once

#include "paddle/cinn/stages/stage.h"

namespace pir::cinn {

// Brings stages next to each other where a large tensor passes between them, since only neighbours
// can share a chain. A stage that shrinks its input runs as soon as that is made, and one that
// expands it runs just before it is needed. All others keep the model's order.
void OrderStages(StageGraph& graph);

}  // namespace pir::cinn
