// Guesses at run-time sizes, for choices that affect only speed.
#pragma once

#include <span>

#include "paddle/shape/dim.h"

namespace pir {

// The value if each input extent were that of a mid-sized image, and each count a few dozen.
int64_t TypicalValue(const Dim& dim);

// The product of the typical extents, but a dynamic first axis counts as a batch of one.
double TypicalSize(std::span<const Dim> shape);

}  // namespace pir
