#include "paddle/ir/op_trait.h"

#include <algorithm>

#include "paddle/common/errors.h"
#include "paddle/ir/builtin_type.h"

namespace pir {
namespace {

std::vector<Type> WithoutNulls(std::vector<Type> types) {
  std::erase(types, Type());
  return types;
}

std::vector<Type> OperandTypes(const Operation* op) {
  PIR_REQUIRE(op->num_operands() > 0, "expected at least one operand");
  return WithoutNulls(TypesOf(op->operands_source()));
}

std::vector<Type> OperandAndResultTypes(const Operation* op) {
  std::vector<Type> types = OperandTypes(op);
  PIR_REQUIRE(op->num_results() > 0, "expected at least one result");
  for (Type type : WithoutNulls(op->result_types())) types.push_back(type);
  return types;
}

Type ElementTypeOf(Type type) {
  auto shaped = type.dyn_cast<ShapedTypeInterface>();
  return shaped ? shaped.GetElementType() : type;
}

std::vector<int64_t> ShapeOf(Type type) {
  auto shaped = type.dyn_cast<ShapedTypeInterface>();
  return shaped ? shaped.GetShape() : std::vector<int64_t>();
}

void RequireSameElementType(const std::vector<Type>& types) {
  for (Type type : types) {
    PIR_REQUIRE(ElementTypeOf(type) == ElementTypeOf(types[0]),
                "expected one element type, but got ", types);
  }
}

// Each shape is compared with all that is known so far: [-1] admits [2] or [3], but not both.
void RequireCompatibleShapes(const std::vector<Type>& types) {
  if (types.empty()) return;
  std::vector<int64_t> known = ShapeOf(types[0]);
  for (Type type : types) {
    std::vector<int64_t> shape = ShapeOf(type);
    PIR_REQUIRE(AreShapesCompatible(known, shape), "expected compatible shapes, but got ", types);
    for (size_t i = 0; i < known.size(); ++i) {
      if (known[i] == kDynamicDim) known[i] = shape[i];
    }
  }
}

}  // namespace

void VerifyCounts(const Operation* op, int operands, int results, int regions) {
  auto require = [](int expected, uint32_t found, std::string_view part) {
    PIR_REQUIRE(expected == kAnyCount || expected == found, "expected ", expected, " ", part,
                expected == 1 ? "" : "s", ", but got ", found);
  };
  require(operands, op->num_operands(), "operand");
  require(results, op->num_results(), "result");
  require(regions, op->num_regions(), "region");
}

void SameOperandsShapeTrait::Verify(Operation* op) { RequireCompatibleShapes(OperandTypes(op)); }

void SameOperandsAndResultShapeTrait::Verify(Operation* op) {
  RequireCompatibleShapes(OperandAndResultTypes(op));
}

void SameOperandsElementTypeTrait::Verify(Operation* op) {
  RequireSameElementType(OperandTypes(op));
}

void SameOperandsAndResultElementTypeTrait::Verify(Operation* op) {
  RequireSameElementType(OperandAndResultTypes(op));
}

void SameOperandsAndResultTypeTrait::Verify(Operation* op) {
  SameOperandsAndResultElementTypeTrait::Verify(op);
  SameOperandsAndResultShapeTrait::Verify(op);
}

void SameTypeOperandsTrait::Verify(Operation* op) {
  std::vector<Type> types = WithoutNulls(TypesOf(op->operands_source()));
  for (Type type : types) {
    PIR_REQUIRE(type == types[0], "expected operands of one type, but got ", types);
  }
}

void OneResultTrait::Verify(Operation* op) { VerifyCounts(op, kAnyCount, 1, kAnyCount); }

bool HasSideEffects(const Operation& op) {
  auto in_block = [](const Block* block) { return std::ranges::any_of(*block, HasSideEffects); };
  return op.HasTrait<SideEffectTrait>() || std::ranges::any_of(op.blocks(), in_block);
}

bool IsTriviallyDead(const Operation& op) {
  return op.use_empty() && !op.HasTrait<TerminatorTrait>() && !HasSideEffects(op);
}

}  // namespace pir
