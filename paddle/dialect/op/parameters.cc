#include "paddle/dialect/op/parameters.h"

#include <string>
#include <unordered_set>
#include <vector>

#include "paddle/ir/builtin_type.h"

namespace pir {

void SetParameter(Program& program, std::string_view name, const Tensor& tensor) {
  const Type type = DenseTensorType::get(program.ir_context(), tensor.dtype(), tensor.shape());
  program.SetParameter(name, {type, tensor.buffer(), tensor.bytes()});
}

Tensor GetParameter(const Program& program, std::string_view name) {
  const Parameter* parameter = program.GetParameter(name);
  PIR_REQUIRE(parameter != nullptr, "the parameter ", name, " has no value");
  const auto type = parameter->type.dyn_cast<DenseTensorType>();
  PIR_REQUIRE(type, "the parameter ", name, " is not a tensor");
  Tensor tensor(type.data_type(), type.dims(), parameter->data);
  PIR_REQUIRE(tensor.bytes() == parameter->size, "the parameter ", name, " has the wrong size");
  return tensor;
}

void EraseUnusedParameters(Program& program) {
  std::unordered_set<std::string_view> used;
  program.module_op()->Walk([&](Operation* op) {
    if (auto parameter = op->dyn_cast<ParameterOp>()) used.insert(parameter.param_name());
  });
  std::vector<std::string> unused;
  for (const auto& [name, parameter] : program.parameters()) {
    if (!used.contains(name)) unused.push_back(name);
  }
  for (const std::string& name : unused) program.EraseParameter(name);
}

}  // namespace pir
