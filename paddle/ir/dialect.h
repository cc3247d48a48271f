#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/ir/attribute.h"
#include "paddle/ir/ir_context.h"
#include "paddle/ir/op_info.h"
#include "paddle/ir/type.h"

namespace pir {

struct OperationArgument;

// A named group of ops, types and attributes, which its constructor registers:
//
//   class ToyDialect : public Dialect {
//    public:
//     explicit ToyDialect(IrContext* context)
//         : Dialect(name(), context, TypeId::get<ToyDialect>()) {
//       RegisterOps<AddOp, MulOp>();
//     }
//     static const char* name() { return "toy"; }
//   };
class Dialect {
 public:
  Dialect(std::string_view name, IrContext* context, TypeId id);
  Dialect(const Dialect&) = delete;
  Dialect& operator=(const Dialect&) = delete;
  virtual ~Dialect();

  const std::string& name() const { return name_; }
  IrContext* ir_context() const { return context_; }
  TypeId id() const { return id_; }

  template <typename... Types>
  void RegisterTypes() {
    (RegisterType(Types::Definition()), ...);
  }
  template <typename... Attributes>
  void RegisterAttributes() {
    (RegisterAttribute(Attributes::Definition()), ...);
  }
  template <typename... Ops>
  void RegisterOps() {
    static constexpr OpDefinition (*kDefinitions[])() = {&Ops::Definition...};
    for (auto definition : kDefinitions) RegisterOp(definition());
  }

  void RegisterType(const KindDefinition& definition);
  void RegisterAttribute(const KindDefinition& definition);
  // Of two ops with one name the first is kept, with a warning.
  void RegisterOp(const OpDefinition& definition);

  // The defaults use `name`, `Print` and `Parse` of the type or attribute class, which is enough
  // for most dialects. Printing writes the whole text; parsing starts after `<dialect>.<name>` of
  // a type, or `(<dialect>.<name>)` of an attribute.
  virtual void PrintType(Type type, IrPrinter& printer) const;
  virtual void PrintAttribute(Attribute attribute, IrPrinter& printer) const;
  virtual Type ParseType(std::string_view name, IrParser& parser) const;
  virtual Attribute ParseAttribute(std::string_view name, IrParser& parser) const;

  // Prints what follows `(results) = `; by default, the generic form. A custom form starts with
  // the op's name, unquoted, and ParseOperation reads the rest of it into `argument`.
  virtual void PrintOperation(const Operation& op, IrPrinter& printer) const;
  virtual void ParseOperation(IrParser& parser, OperationArgument& argument) const;

 private:
  std::string name_;
  IrContext* context_;
  TypeId id_;
  std::vector<const AbstractKind*> types_;
  std::vector<const AbstractKind*> attributes_;
};

}  // namespace pir
