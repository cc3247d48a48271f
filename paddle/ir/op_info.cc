#include "paddle/ir/op_info.h"

#include "paddle/common/errors.h"
#include "paddle/ir/dialect.h"

namespace pir {
namespace {

void RunCheck(void (*check)(Operation*), Operation* op, const std::string& name) {
  try {
    check(op);
  } catch (Error& error) {
    error.AddContext(name);
    throw;
  }
}

}  // namespace

OpInfoImpl::OpInfoImpl(const OpDefinition& definition, Dialect* dialect)
    : dialect(dialect),
      id(definition.id),
      name(definition.name),
      attribute_names(definition.attribute_names),
      interfaces(definition.traits_and_interfaces),
      verify_region(definition.verify_region) {
  for (const InterfaceValue& trait : definition.traits_and_interfaces) {
    if (trait.verify) sig_checks.push_back(trait.verify);
  }
  if (definition.verify_sig) sig_checks.push_back(definition.verify_sig);
}

const std::string& OpInfo::name() const {
  static const std::string kNoName;
  return impl_ ? impl_->name : kNoName;
}

IrContext* OpInfo::ir_context() const { return impl_ ? impl_->dialect->ir_context() : nullptr; }

void OpInfo::AttachInterface(InterfaceValue value) const {
  PIR_REQUIRE(impl_, "cannot attach an interface to an op that is not registered");
  PIR_REQUIRE(impl_->interfaces.Insert(value), name(), " has this interface already");
}

void OpInfo::VerifySig(Operation* op) const {
  if (!impl_) return;
  for (auto check : impl_->sig_checks) RunCheck(check, op, name());
}

void OpInfo::VerifyRegion(Operation* op) const {
  if (impl_ && impl_->verify_region) RunCheck(impl_->verify_region, op, name());
}

}  // namespace pir
