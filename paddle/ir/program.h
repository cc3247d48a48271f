#pragma once

#include <iosfwd>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "paddle/ir/builtin_op.h"
#include "paddle/ir/ir_context.h"
#include "paddle/ir/operation.h"

namespace pir {

// A weight. Copies share the data, so to change it, set a new parameter.
struct Parameter {
  Type type;
  std::shared_ptr<void> data;
  size_t size = 0;  // In bytes.
};

// A module op and the weights that its `builtin.parameter` ops name.
class Program {
 public:
  using ParameterMap = std::map<std::string, Parameter, std::less<>>;

  // A context that a shared_ptr owns is kept alive, whichever constructor is used. Any other must
  // outlive the program.
  explicit Program(IrContext* context);
  explicit Program(const std::shared_ptr<IrContext>& context) : Program(context.get()) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  IrContext* ir_context() const { return context_; }
  ModuleOp module_op() const { return module_; }
  Block* block() const { return &module_.block(); }
  // Counts the ops within regions too.
  size_t num_ops() const;

  const ParameterMap& parameters() const { return parameters_; }
  size_t parameters_num() const { return parameters_.size(); }
  // Null if absent.
  const Parameter* GetParameter(std::string_view name) const;
  void SetParameter(std::string_view name, Parameter parameter);
  void EraseParameter(std::string_view name);

  // The copy shares the context and the parameters' data.
  std::unique_ptr<Program> Clone(IrMapping& mapping) const;
  std::unique_ptr<Program> Clone() const;

  // The text holds the ops, not the parameters' data.
  void Print(std::ostream& os) const;
  std::string ToString() const;
  // Parses and verifies. An error starts with `line L, column C`.
  static std::unique_ptr<Program> Parse(std::string_view text, IrContext* context);
  static std::unique_ptr<Program> Parse(std::istream& is, IrContext* context);

 private:
  std::shared_ptr<IrContext> context_owner_;
  IrContext* context_;
  ModuleOp module_;
  ParameterMap parameters_;
};

std::ostream& operator<<(std::ostream& os, const Program& program);

}  // namespace pir
