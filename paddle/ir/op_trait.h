// The traits that any dialect may use. Null operands and result types stand for absent optional
// values, and are skipped. Shapes and element types are those of ShapedTypeInterface; any other
// type is its own element type, and has rank 0.
#pragma once

#include "paddle/ir/op_base.h"

namespace pir {

// At least one operand, and all of compatible shapes.
struct SameOperandsShapeTrait : OpTraitBase<SameOperandsShapeTrait> {
  static void Verify(Operation* op);
};

// At least one operand and one result, and all of compatible shapes.
struct SameOperandsAndResultShapeTrait : OpTraitBase<SameOperandsAndResultShapeTrait> {
  static void Verify(Operation* op);
};

// At least one operand, and all of one element type.
struct SameOperandsElementTypeTrait : OpTraitBase<SameOperandsElementTypeTrait> {
  static void Verify(Operation* op);
};

// At least one operand and one result, and all of one element type.
struct SameOperandsAndResultElementTypeTrait : OpTraitBase<SameOperandsAndResultElementTypeTrait> {
  static void Verify(Operation* op);
};

// At least one operand and one result, all of one element type and of compatible shapes.
struct SameOperandsAndResultTypeTrait : OpTraitBase<SameOperandsAndResultTypeTrait> {
  static void Verify(Operation* op);
};

// The operands, if any, have identical types.
struct SameTypeOperandsTrait : OpTraitBase<SameTypeOperandsTrait> {
  static void Verify(Operation* op);
};

// Exactly one result.
struct OneResultTrait : OpTraitBase<OneResultTrait> {
  static void Verify(Operation* op);
};

// The op ends its block.
struct TerminatorTrait : OpTraitBase<TerminatorTrait> {};

// The op is kept even if its results are unused.
struct SideEffectTrait : OpTraitBase<SideEffectTrait> {};

// The layout of the op's tensors must not be changed.
struct ImmutableLayoutTrait : OpTraitBase<ImmutableLayoutTrait> {};

// An elementwise op of two operands.
struct BinaryElementWiseTrait : OpTraitBase<BinaryElementWiseTrait> {};

// Whether the op, or any op within it, has SideEffectTrait.
bool HasSideEffects(const Operation& op);

// Whether the op can be erased: it is unused, has no side effects and is no terminator.
bool IsTriviallyDead(const Operation& op);

}  // namespace pir
