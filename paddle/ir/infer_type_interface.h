#pragma once

#include <vector>

#include "paddle/ir/op_base.h"

namespace pir {

// Gives the result types of an op that does not exist yet, so that declarative rules can create
// it. The op class has `static std::vector<Type> InferTypes(OpInfo, operands, attributes)`.
class InferTypeInterface : public OpInterfaceBase<InferTypeInterface> {
 public:
  using OpInterfaceBase::OpInterfaceBase;
  struct Concept {
    std::vector<Type> (*infer_types)(OpInfo, const std::vector<Value>&, const AttributeMap&);
  };
  template <typename ConcreteOp>
  struct Model : Concept {
    Model() : Concept{&ConcreteOp::InferTypes} {}
  };
};

}  // namespace pir
