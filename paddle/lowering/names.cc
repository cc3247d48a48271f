#include "paddle/lowering/names.h"

#include <algorithm>

#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/pd_op/tap_op.h"
#include "paddle/ir/builtin_attribute.h"

namespace pir {
namespace {

constexpr std::string_view kIsInserted = "is_inserted";

std::string ShortName(const Operation& op) {
  const std::string& name = SourceName(op);
  return name.substr(name.find('.') + 1);
}

// Where in its vec a result of builtin.split or builtin.slice lies.
std::optional<size_t> UnpackedIndex(Value value) {
  if (auto slice = value.defining_op<SliceOp>()) return slice.index();
  if (value.defining_op<SplitOp>()) return value.dyn_cast<OpResult>().index();
  return std::nullopt;
}

}  // namespace

void MarkInserted(Operation* op) {
  op->set_attribute(kIsInserted, BoolAttribute::get(op->ir_context(), true));
}

OpIds::OpIds(const Program& program) {
  std::vector<const Operation*> inserted;
  int64_t position = 0;
  const auto number = [&](Operation* op) {
    if (op->isa<ModuleOp>()) return;
    const auto origin = op->attribute<Int64Attribute>(kOriginId);
    if (!origin && op->HasAttribute(kIsInserted)) return inserted.push_back(op);
    // Any number may stand in a text, so leave room to count on from it.
    const int64_t id = origin ? std::min(origin.data(), INT64_MAX / 2) : position;
    ids_.emplace(op, id);
    end_ = std::max(end_, id + 1);
    ++position;
  };
  program.module_op()->Walk(number, WalkOrder::kPreOrder);
  for (const Operation* op : inserted) ids_.emplace(op, end_++);
}

const std::string& SourceName(const Operation& op) {
  const auto kernel = op.dyn_cast<PhiKernelOp>();
  return kernel ? kernel.op_name() : op.name();
}

std::string OpLabel(const Operation& op, int64_t id) {
  return SourceName(op) + ":" + std::to_string(id);
}

std::string OpInMessage(const Operation& op, int64_t id) {
  return StrCat("op ", id, " (", ShortName(op), ")");
}

bool OnlyPassesOn(const Operation& op) {
  return op.isa<pd::DataOp>() || op.isa<pd::FetchOp>() || op.isa<ParameterOp>() ||
         op.isa<pd::TapOp>() || op.isa<CombineOp>() || op.isa<SplitOp>() || op.isa<SliceOp>();
}

ValueNames::ValueNames(const Program& program, const OpIds& ids) {
  for (const Operation& op : *program.block()) {
    if (auto fetch = op.dyn_cast<pd::FetchOp>()) fetched_.emplace(fetch.x(), fetch.output_name());
  }
  names_[Value()] = {};
  const auto name = [&](Operation* op) {
    if (op->isa<ModuleOp>()) return;
    const auto name_all = [&](const std::vector<Value>& values, const char* kind) {
      for (size_t i = 0; i < values.size(); ++i) {
        names_[values[i]] = Derive(
            values[i], ShortName(*op) + "_" + std::to_string(ids[op]) + kind + std::to_string(i));
      }
    };
    name_all(op->results(), ".out_");
    for (const Block* block : op->blocks()) name_all(block->args(), ".arg_");
  };
  program.module_op()->Walk(name, WalkOrder::kPreOrder);
}

std::string ValueNames::OwnName(Value value) const {
  const auto fetched = fetched_.find(value);
  const bool is_output = fetched != fetched_.end() && !value.defining_op<pd::DataOp>();
  return is_output ? fetched->second : pd::TensorName(value);
}

std::vector<std::string> ValueNames::Derive(Value value, const std::string& fallback) const {
  if (!value.type() || value.type().isa<DenseTensorArrayType>()) return {};
  const std::string own = OwnName(value);
  const auto vector = value.type().dyn_cast<VectorType>();
  if (!vector) {
    if (!own.empty()) return {own};
    const std::optional<size_t> index = UnpackedIndex(value);
    return {index ? (*this)[value.defining_op()->operand_source(0)].at(*index) : fallback};
  }
  std::vector<std::string> names;
  for (size_t i = 0; i < vector.size(); ++i) {
    names.push_back((own.empty() ? fallback : own) + "[" + std::to_string(i) + "]");
  }
  if (auto combine = value.defining_op<CombineOp>()) {
    for (size_t i = 0; i < names.size(); ++i) {
      const std::vector<std::string>& element = (*this)[combine.operand_source(i)];
      if (element.size() == 1) names[i] = element[0];
    }
    return names;
  }
  // A model names the elements once they are unpacked. The order of uses is not kept by a clone, so
  // of two names the lesser wins.
  std::vector<std::string> unpacked(names.size());
  for (const Operation* user : value.users()) {
    for (const Value result : user->results()) {
      const std::optional<size_t> index = UnpackedIndex(result);
      const std::string name = index ? OwnName(result) : "";
      if (name.empty() || (!unpacked[*index].empty() && unpacked[*index] < name)) continue;
      names[*index] = unpacked[*index] = name;
    }
  }
  return names;
}

}  // namespace pir
