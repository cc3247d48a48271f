#include "paddle/ir/dialect.h"

#include <algorithm>

#include "paddle/common/errors.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"
#include "paddle/ir/operation.h"

namespace pir {
namespace {

void PrintParameters(const StorageBase* storage, IrPrinter& printer) {
  if (auto print = storage->kind().print) print(storage, printer);
}

const StorageBase* ParseKind(const Dialect& dialect, const std::vector<const AbstractKind*>& kinds,
                             std::string_view what, std::string_view name, IrParser& parser) {
  auto it = std::ranges::find(kinds, name, &AbstractKind::name);
  if (it == kinds.end()) {
    parser.Fail(StrCat("dialect '", dialect.name(), "' has no ", what, " '", name, "'"));
  }
  if (!(*it)->parse) parser.Fail(StrCat(what, " '", name, "' has no Parse function"));
  return (*it)->parse(parser, dialect.ir_context());
}

}  // namespace

Dialect::Dialect(std::string_view name, IrContext* context, TypeId id)
    : name_(name), context_(context), id_(id) {}

// A derived constructor that throws must leave nothing of itself in the context.
Dialect::~Dialect() { context_->Unregister(this); }

void Dialect::RegisterType(const KindDefinition& definition) {
  types_.push_back(context_->storage_manager().Register(definition, this));
}

void Dialect::RegisterAttribute(const KindDefinition& definition) {
  attributes_.push_back(context_->storage_manager().Register(definition, this));
}

void Dialect::RegisterOp(const OpDefinition& definition) { context_->RegisterOp(definition, this); }

void Dialect::PrintType(Type type, IrPrinter& printer) const {
  printer << name_ << '.' << type.storage()->kind().name;
  PrintParameters(type.storage(), printer);
}

void Dialect::PrintAttribute(Attribute attribute, IrPrinter& printer) const {
  printer << '(' << name_ << '.' << attribute.storage()->kind().name << ')';
  PrintParameters(attribute.storage(), printer);
}

Type Dialect::ParseType(std::string_view name, IrParser& parser) const {
  return Type(ParseKind(*this, types_, "type", name, parser));
}

Attribute Dialect::ParseAttribute(std::string_view name, IrParser& parser) const {
  return Attribute(ParseKind(*this, attributes_, "attribute", name, parser));
}

void Dialect::PrintOperation(const Operation& op, IrPrinter& printer) const {
  printer.PrintGeneralOperation(op);
}

void Dialect::ParseOperation(IrParser& parser, OperationArgument& argument) const {
  parser.Fail(StrCat(argument.info.name(), " has no custom form; put its name in quotes"));
}

}  // namespace pir
