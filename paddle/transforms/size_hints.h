// Guesses at run-time sizes, for choices that affect only speed.
#pragma once

#include <span>

#include "paddle/shape/dim.h"

namespace pir {

// The value if each input extent were that of a mid-sized image, and each count a few dozen.
int64_t TypicalValue(const Dim& dim);

// The same, but a multiple of an input's extent is taken for that many of a batch of one.
int64_t TypicalBatch(const Dim& dim);

// The product of the typical extents, the first of which may be a batch.
double TypicalSize(std::span<const Dim> shape);

}  // namespace pir
