// The types and attributes of PIR JSON.
#pragma once

#include "paddle/formats/json/json.h"
#include "paddle/ir/attribute.h"
#include "paddle/ir/type.h"
#include "paddle/shape/dim.h"

namespace pir::json {

Ints ReadInts(const Node& array);

// Null for an absent value's.
Type ReadType(IrContext* context, const Node& type);

// Versions differ in the widths of numbers, so all become 64-bit. Null for a deleted attribute.
Attribute ReadAttribute(IrContext* context, const Node& attribute);

}  // namespace pir::json
