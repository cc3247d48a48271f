#include "paddle/inference/inspect_passes.h"

#include <algorithm>
#include <cmath>

#include "paddle/cinn/support.h"
#include "paddle/common/flags.h"
#include "paddle/dialect/cinn_op/cinn_ops.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/inference/pipeline.h"
#include "paddle/ir/pass_manager.h"
#include "paddle/lowering/names.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir {
namespace {

void RunThrough(Program& program, const std::string& last, const PipelineOptions& options) {
  std::vector<std::unique_ptr<Pass>> passes = OptimisingPasses(options);
  while (!passes.empty() && passes.back()->name() != last) passes.pop_back();
  PIR_REQUIRE(!passes.empty(), "there is no pass named '", last, "'; they are ",
              StrJoin(PassNames(), ", "));
  PassManager manager(program.ir_context());
  for (std::unique_ptr<Pass>& pass : passes) manager.AddPass(std::move(pass));
  manager.Run(&program);
}

// Visits each op that records the source op from which it came.
void WalkSourced(Program& program, FunctionRef<void(const Operation&, const std::string&)> visit) {
  program.module_op()->Walk([&](Operation* op) {
    if (const auto source = op->attribute<StrAttribute>(kSourceAttribute))
      visit(*op, source.data());
  });
}

double CountElements(const Shape& shape) {
  double count = 1;
  for (const Dim& dim : shape) count *= dim.is_constant() ? static_cast<double>(dim.value()) : NAN;
  return count;
}

std::string WhyUnfused(const Operation& op, const cinn::OpFilter& filter) {
  const auto is_array = [](Value x) { return x && x.type().isa<DenseTensorArrayType>(); };
  if (std::ranges::any_of(op.operands_source(), is_array) ||
      std::ranges::any_of(op.results(), is_array)) {
    return "it works on a tensor array";
  }
  const cinn::Support support = cinn::CompatibleInfo::IsSupportForCinn(op, filter);
  if (!support) return support.reason;
  return op.isa<prim::ReshapeOp>() ? "" : "a shape that it needs is known only at run time";
}

}  // namespace

void SetInputShapes(Program& program, const std::map<std::string, Ints>& shapes) {
  for (Operation& op : *program.block()) {
    const auto data = op.dyn_cast<pd::DataOp>();
    if (!data || !shapes.contains(data.input_name())) continue;
    const auto type = data.out().type().dyn_cast<DenseTensorType>();
    data.out().set_type(type.WithDims(shapes.at(data.input_name())));
  }
}

std::string TextAfterPass(std::unique_ptr<Program> program, const std::string& pass) {
  RunThrough(*program, pass, {});
  return program->ToString();
}

Reasons UnsupportedUses(const Program& program) {
  const OpIds ids(program);
  Reasons reasons;
  program.module_op()->Walk([&](Operation* op) {
    const OpRecord* record = RecordOf(op);
    if (record == nullptr) return;
    try {
      InferResultTypes(program.ir_context(), *record, op->operands_source(), op->attributes());
    } catch (const Unimplemented& error) {
      reasons.emplace(OpLabel(*op, ids[op]), error.what());
    } catch (const Error&) {
      return;  // Declared types are only hints, so a run may well succeed.
    }
  });
  return reasons;
}

Reasons UnfusedOps(std::unique_ptr<Program> program) {
  RunThrough(*program, "build_cinn_pass", {.profile = true});
  const Flags flags = ReadFlags();
  const cinn::OpFilter filter{flags.allow_cinn_ops, flags.deny_cinn_ops};
  Reasons reasons;
  WalkSourced(*program, [&](const Operation& op, const std::string& source) {
    if (RecordOf(&op) == nullptr || op.GetParentOp()->isa<cinn::GroupOp>()) return;
    if (std::string why = WhyUnfused(op, filter); !why.empty()) reasons.emplace(source, why);
  });
  return reasons;
}

std::map<std::string, double> CountMultiplies(std::unique_ptr<Program> program) {
  RunThrough(*program, "decompose", {.profile = true});
  std::map<std::string, double> counts;
  WalkSourced(*program, [&](const Operation& op, const std::string& source) {
    if (!op.isa<prim::ConvOp>() && !op.isa<prim::MatmulOp>()) return;
    // Each element of the result takes one column of the second operand.
    Shape column = ShapeOf(op.operand_source(1));
    column.pop_back();
    if (op.isa<prim::MatmulOp>()) column = {column.back()};
    counts[source] += CountElements(ShapeOf(op.result(0))) * CountElements(column);
  });
  return counts;
}

}  // namespace pir
