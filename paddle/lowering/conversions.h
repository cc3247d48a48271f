#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "paddle/ir/builder.h"
#include "paddle/ir/builtin_op.h"

namespace pir {

// Inserts casts, or copies, so that a value is converted once however many ops need it. `Target` is
// a dtype or a place. Requests come in program order.
template <typename Target>
class Conversions {
 public:
  // `needs` says whether a tensor of a type is not yet at the target. `convert` builds the op for
  // such a tensor. `on_insert` is told of the ops that unpack and pack a vec.
  struct Rules {
    std::function<bool(Type, Target)> needs;
    std::function<Value(Builder&, Value, Target)> convert;
    std::function<void(Operation*)> on_insert;
  };
  explicit Conversions(Rules rules) : rules_(std::move(rules)) {}

  // The value as an op at `use` should read it. A conversion goes in the block that defines the
  // value, so it stays out of loops and serves every later use.
  Value Get(Value value, Target target, InsertionPoint use) {
    if (!Needs(value.type(), target)) return value;
    Value& converted = done_[{value.impl(), target}];
    if (converted) return converted;
    while (use.block != value.GetParentBlock()) {
      Operation* parent = use.block->GetParentOp();
      use = {parent->GetParent(), parent};
    }
    Builder builder(value.type().ir_context());
    builder.set_insertion_point(use);
    converted = value.type().isa<VectorType>() ? ConvertElements(builder, value, target)
                                               : rules_.convert(builder, value, target);
    return converted;
  }

 private:
  bool Needs(Type type, Target target) const {
    const auto vector = type.dyn_cast<VectorType>();
    if (!vector) return type && rules_.needs(type, target);
    return std::ranges::any_of(vector.data(), [&](Type element) { return Needs(element, target); });
  }

  Value ConvertElements(Builder& builder, Value vector, Target target) {
    const auto combine = vector.defining_op<CombineOp>();
    std::vector<Value> elements =
        combine ? combine.inputs() : Inserted(builder.Build<SplitOp>(vector))->results();
    for (Value& element : elements) element = Get(element, target, builder.insertion_point());
    return Inserted(builder.Build<CombineOp>(elements))->result(0);
  }

  Operation* Inserted(Operation* op) const {
    rules_.on_insert(op);
    return op;
  }

  Rules rules_;
  std::map<std::tuple<const void*, Target>, Value> done_;
};

}  // namespace pir
