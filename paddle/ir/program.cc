#include "paddle/ir/program.h"

#include <sstream>

#include "paddle/common/errors.h"
#include "paddle/ir/builder.h"
#include "paddle/ir/ir_mapping.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"

namespace pir {

Program::Program(IrContext* context) : context_(context) {
  PIR_REQUIRE(context, "a program needs a context, but got null");
  context_owner_ = context->weak_from_this().lock();
  module_ = Builder(context).Build<ModuleOp>(this);
}

Program::~Program() { module_->Destroy(); }

size_t Program::num_ops() const {
  size_t count = 0;
  module_->Walk([&](Operation* op) { count += op != module_; });
  return count;
}

const Parameter* Program::GetParameter(std::string_view name) const {
  auto it = parameters_.find(name);
  return it == parameters_.end() ? nullptr : &it->second;
}

void Program::SetParameter(std::string_view name, Parameter parameter) {
  parameters_.insert_or_assign(std::string(name), std::move(parameter));
}

void Program::EraseParameter(std::string_view name) {
  if (auto it = parameters_.find(name); it != parameters_.end()) parameters_.erase(it);
}

std::unique_ptr<Program> Program::Clone(IrMapping& mapping) const {
  auto copy = std::make_unique<Program>(context_);
  copy->parameters_ = parameters_;
  for (const auto& [key, value] : module_.attributes()) {
    if (!copy->module_->HasAttribute(key)) copy->module_->set_attribute(key, value);
  }
  Region& body = copy->module_->region(0);
  body.clear();
  module_->region(0).CloneInto(body, mapping);
  return copy;
}

std::unique_ptr<Program> Program::Clone() const {
  IrMapping mapping;
  return Clone(mapping);
}

void Program::Print(std::ostream& os) const { IrPrinter(os).PrintProgram(*this); }

std::string Program::ToString() const { return StrCat(*this); }

std::unique_ptr<Program> Program::Parse(std::string_view text, IrContext* context) {
  return IrParser(context, text).ParseProgram();
}

std::unique_ptr<Program> Program::Parse(std::istream& is, IrContext* context) {
  std::ostringstream text;
  text << is.rdbuf();
  return Parse(text.view(), context);
}

std::ostream& operator<<(std::ostream& os, const Program& program) {
  program.Print(os);
  return os;
}

}  // namespace pir
