#include "paddle/ir/drr_pattern.h"

#include <algorithm>

#include "paddle/common/errors.h"
#include "paddle/ir/builtin_type.h"
#include "paddle/ir/drr_pattern_graph.h"

namespace pir::drr {
namespace {

// Starts the name of a result that the rule has not named.
constexpr char kUnnamed = '#';

std::vector<std::string> NamesOf(const std::vector<const Tensor*>& tensors) {
  std::vector<std::string> names;
  for (const Tensor* tensor : tensors) names.push_back(tensor->name());
  return names;
}

ShapedTypeInterface ShapedTypeOf(Value value) {
  return value.type().dyn_cast<ShapedTypeInterface>();
}

}  // namespace

Value MatchContext::Tensor(std::string_view name) const {
  auto it = values_.find(name);
  PIR_REQUIRE(it != values_.end(), "the source pattern has no tensor '", name, "'");
  return it->second;
}

Attribute MatchContext::FindAttribute(std::string_view name) const {
  auto it = attributes_.find(name);
  PIR_REQUIRE(it != attributes_.end(), "the source pattern captures no attribute '", name, "'");
  return it->second;
}

void Tensor::Assign(const Tensor& value) const {
  PIR_REQUIRE(!name_.empty() && graph_ == value.graph_, "cannot assign '", value.name_, "' to '",
              name_, "': both must be named tensors of one pattern");
  if (!value.name_.starts_with(kUnnamed)) {
    PIR_REQUIRE(graph_->aliases.emplace(name_, value.name_).second, "'", name_,
                "' is defined twice");
    return;
  }
  std::string unnamed = value.name_;
  for (OpCall& call : graph_->calls) {
    std::ranges::replace(call.inputs, unnamed, name_);
    std::ranges::replace(call.outputs, unnamed, name_);
  }
  graph_->tensors.at(unnamed).name_ = name_;
}

void Op::operator()(const std::vector<const Tensor*>& inputs,
                    const std::vector<const Tensor*>& outputs) const {
  graph_->calls.push_back({name_, attributes_, NamesOf(inputs), NamesOf(outputs)});
}

const Tensor& Op::CallForFirstResult(const std::vector<const Tensor*>& inputs) const {
  const Tensor& result =
      PatternBuilder(graph_).Tensor(StrCat(kUnnamed, name_, kUnnamed, graph_->calls.size()));
  (*this)(inputs, {&result});
  return result;
}

Op PatternBuilder::Op(std::string name, AttrSpecs attributes) const {
  return {graph_, std::move(name), std::move(attributes)};
}

const Tensor& PatternBuilder::Tensor(const std::string& name) const {
  return graph_->tensors.try_emplace(name, graph_, name).first->second;
}

AttrSpec PatternBuilder::StrAttr(std::string value) const { return ConstantAttr(std::move(value)); }
AttrSpec PatternBuilder::BoolAttr(bool value) const { return ConstantAttr(value); }
AttrSpec PatternBuilder::Int32Attr(int32_t value) const { return ConstantAttr(value); }
AttrSpec PatternBuilder::Int64Attr(int64_t value) const { return ConstantAttr(value); }
AttrSpec PatternBuilder::Float32Attr(float value) const { return ConstantAttr(value); }

void SourcePattern::RequireEqual(const TensorShape& a, const TensorShape& b) const {
  auto holds = [a, b](const MatchContext& match) {
    if (match.Tensor(a.tensor) == match.Tensor(b.tensor)) return true;
    ShapedTypeInterface x = ShapedTypeOf(match.Tensor(a.tensor));
    ShapedTypeInterface y = ShapedTypeOf(match.Tensor(b.tensor));
    return x && y && x.IsStaticShape() && x.GetShape() == y.GetShape();
  };
  RequireNativeCall(holds, StrCat("'", a.tensor, "' and '", b.tensor, "' may differ in shape"));
}

void SourcePattern::RequireEqual(const TensorDataType& a, const TensorDataType& b) const {
  auto holds = [a, b](const MatchContext& match) {
    ShapedTypeInterface x = ShapedTypeOf(match.Tensor(a.tensor));
    ShapedTypeInterface y = ShapedTypeOf(match.Tensor(b.tensor));
    return x && y && x.GetElementType() == y.GetElementType();
  };
  RequireNativeCall(holds, StrCat("'", a.tensor, "' and '", b.tensor, "' differ in dtype"));
}

void SourcePattern::RequireNativeCall(std::function<bool(const MatchContext&)> holds,
                                      std::string reason) const {
  graph_->constraints.push_back({std::move(holds), std::move(reason)});
}

}  // namespace pir::drr
