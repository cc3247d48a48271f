// Declarative rewrite rules: a graph to look for, and the graph to put in its place.
//
//   // add(mul(a, b), c) => fma(a, b, c)
//   void operator()(drr::DrrPatternContext* context) const override {
//     drr::SourcePattern src = context->SourcePattern();
//     src.Tensor("ab") = src.Op("toy.mul")(src.Tensor("a"), src.Tensor("b"));
//     src.Tensor("out") = src.Op("toy.add")(src.Tensor("ab"), src.Tensor("c"));
//
//     drr::ResultPattern res = src.ResultPattern();
//     res.Tensor("out") = res.Op("toy.fma")(res.Tensor("a"), res.Tensor("b"), res.Tensor("c"));
//   }
//
// Equal names mean one value. The matched ops lie in one block and are all erased, so the rule
// declines if a value that the result does not define again has a user outside the match.
//
// A new op's result has the type of the value that it replaces. Any other type comes from the op's
// InferTypeInterface or SameOperandsAndResultTypeTrait.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "paddle/ir/drr_match_context.h"
#include "paddle/ir/pattern_match.h"

namespace pir::drr {

class PatternGraph;

// An attribute in a pattern: a name that captures one, or else a way to make one.
struct AttrSpec {
  std::string name;
  std::function<Attribute(const MatchContext&)> make;
};
using AttrSpecs = std::map<std::string, AttrSpec>;

// For RequireEqual.
struct TensorShape {
  std::string tensor;
};
struct TensorDataType {
  std::string tensor;
};

// A value in a pattern. Assigning says that the left name stands for the right value.
class Tensor {
 public:
  Tensor(PatternGraph* graph, std::string name) : graph_(graph), name_(std::move(name)) {}
  Tensor(const Tensor&) = default;
  void operator=(const Tensor& value) const { Assign(value); }
  void Assign(const Tensor& value) const;

  const std::string& name() const { return name_; }
  TensorShape shape() const { return {name_}; }
  TensorDataType dtype() const { return {name_}; }

 private:
  PatternGraph* graph_;
  std::string name_;  // Empty for an absent input or an ignored output.
};

// A kind of op in a pattern. Each call adds one op to the graph.
class Op {
 public:
  Op(PatternGraph* graph, std::string name, AttrSpecs attributes)
      : graph_(graph), name_(std::move(name)), attributes_(std::move(attributes)) {}

  // Gives the first result.
  template <std::same_as<Tensor>... Tensors>
  const Tensor& operator()(const Tensors&... inputs) const {
    return CallForFirstResult({&inputs...});
  }
  void operator()(const std::vector<const Tensor*>& inputs,
                  const std::vector<const Tensor*>& outputs) const;

 private:
  const Tensor& CallForFirstResult(const std::vector<const Tensor*>& inputs) const;

  PatternGraph* graph_;
  std::string name_;
  AttrSpecs attributes_;
};

// What the two halves of a rule are written with.
class PatternBuilder {
 public:
  explicit PatternBuilder(PatternGraph* graph) : graph_(graph) {}

  // In a source pattern, attributes that are not listed may be anything.
  drr::Op Op(std::string name, AttrSpecs attributes = {}) const;
  const drr::Tensor& Tensor(const std::string& name) const;
  const drr::Tensor& InputNoneTensor() const { return Tensor(""); }
  const drr::Tensor& OutputNoneTensor() const { return Tensor(""); }

  // Captures an attribute in the source pattern, and gives it back in the result pattern.
  AttrSpec Attr(std::string name) const { return {std::move(name)}; }

  // `compute` takes the match and returns any type that MatchContext::Attr can.
  template <typename F>
  AttrSpec ComputeAttr(F compute) const {
    return {"", [compute](const MatchContext& match) {
              return detail::ToAttribute(match.ir_context(), compute(match));
            }};
  }
  // A constant. In a source pattern, the op's attribute must equal it.
  template <typename T>
  AttrSpec ConstantAttr(T value) const {
    return ComputeAttr([value](const MatchContext&) { return value; });
  }
  AttrSpec StrAttr(std::string value) const;
  AttrSpec BoolAttr(bool value) const;
  AttrSpec Int32Attr(int32_t value) const;
  AttrSpec Int64Attr(int64_t value) const;
  AttrSpec Float32Attr(float value) const;

 protected:
  PatternGraph* graph_;
};

class ResultPattern : public PatternBuilder {
 public:
  using PatternBuilder::PatternBuilder;
};

// A connected graph. The rule is tried on ops of the kind that it calls last.
class SourcePattern : public PatternBuilder {
 public:
  SourcePattern(PatternGraph* source, PatternGraph* result)
      : PatternBuilder(source), result_(result) {}

  drr::ResultPattern ResultPattern() const { return drr::ResultPattern(result_); }

  // Dynamic dims of two values are not known to be equal, so they fail this.
  void RequireEqual(const TensorShape& a, const TensorShape& b) const;
  void RequireEqual(const TensorDataType& a, const TensorDataType& b) const;
  // `reason` is why the rule declines when `holds` is false.
  void RequireNativeCall(std::function<bool(const MatchContext&)> holds,
                         std::string reason = "a constraint does not hold") const;

 private:
  PatternGraph* result_;
};

class DrrPatternContext {
 public:
  DrrPatternContext(PatternGraph* source, PatternGraph* result) : source_(source, result) {}
  drr::SourcePattern SourcePattern() const { return source_; }

 private:
  drr::SourcePattern source_;
};

class DrrPatternBase {
 public:
  virtual ~DrrPatternBase() = default;

  virtual std::string name() const = 0;
  virtual void operator()(DrrPatternContext* context) const = 0;
  virtual PatternBenefit benefit() const { return 1; }
};

// Makes a rule into a pattern, which keeps the rule alive. A malformed rule throws here.
std::unique_ptr<RewritePattern> Create(IrContext* context, std::unique_ptr<DrrPatternBase> rule);

template <typename RuleT, typename... Args>
std::unique_ptr<RewritePattern> Create(IrContext* context, Args&&... args) {
  return Create(context, std::make_unique<RuleT>(std::forward<Args>(args)...));
}

}  // namespace pir::drr
