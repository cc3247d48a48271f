#include "paddle/inference/pipeline.h"

#include <algorithm>
#include <iostream>

#include "paddle/cinn/build_groups.h"
#include "paddle/cinn/code_cache.h"
#include "paddle/cinn/compile_groups.h"
#include "paddle/cinn/gpu/compile_for_gpu.h"
#include "paddle/cinn/gpu/keep_on_host.h"
#include "paddle/cinn/gpu/shape_for_gpu.h"
#include "paddle/cinn/shape_for_stages.h"
#include "paddle/cinn/support.h"
#include "paddle/common/flags.h"
#include "paddle/common/logging.h"
#include "paddle/executor/gpu_instructions.h"
#include "paddle/ir/pass_manager.h"
#include "paddle/lowering/inplace.h"
#include "paddle/lowering/lower_to_kernel.h"
#include "paddle/lowering/transfer_dtypes.h"
#include "paddle/transforms/decompose.h"
#include "paddle/transforms/eliminate_redundancy.h"
#include "paddle/transforms/fold_affine.h"
#include "paddle/transforms/hoist_invariants.h"
#include "paddle/transforms/merge_layers.h"
#include "paddle/transforms/mix_before_upsampling.h"
#include "paddle/transforms/simplify.h"
#include "paddle/transforms/sink_transposes.h"
#include "paddle/transforms/use_integers.h"

namespace pir {
namespace {

// A pass of level 0 cannot be deleted.
constexpr int kRequired = 0;
constexpr int kOptional = 1;

std::unique_ptr<Pass> LoweringPass(Place place = Place::kCPU) {
  return MakePass("pd_op_to_kernel_pass", [place](Program& program) {
    const std::unique_ptr<Program> lowered = PdOpLowerToKernelPass(program, place, GpuKernels());
    program.module_op()->region(0).TakeBody(std::move(lowered->module_op()->region(0)));
  });
}

void RunPasses(Program& program, std::vector<std::unique_ptr<Pass>> passes,
               const PipelineOptions& options) {
  PassManager manager(program.ir_context());
  for (std::unique_ptr<Pass>& pass : passes) {
    const bool deleted = std::ranges::count(options.deleted_passes, pass->name()) > 0;
    if (!deleted || pass->opt_level() == kRequired) manager.AddPass(std::move(pass));
  }
  const auto is_printed = [&](const Pass& pass) {
    return options.printed_passes.empty() ||
           std::ranges::count(options.printed_passes, pass.name()) > 0;
  };
  if (options.print_ir) manager.EnableIRPrinting(std::cerr, {.filter = is_printed});
  if (IsLogged(1)) manager.EnablePassTiming(std::cerr);
  manager.Run(&program);
}

}  // namespace

std::vector<std::unique_ptr<Pass>> OptimisingPasses(const PipelineOptions& options) {
  const Flags flags = ReadFlags();
  const std::string& precision = flags.cpu_precision;
  if (!precision.empty() && precision != "int16" && precision != "fp32") {
    Throw<Error>("FLAGS_cpu_precision must be int16 or fp32, not '", precision, "'");
  }
  const DecomposeOptions decompose{
      [filter = cinn::OpFilter{flags.allow_cinn_ops, flags.deny_cinn_ops}](const Operation& op) {
        return static_cast<bool>(filter.Admits(op));
      },
      options.profile};
  const cinn::CompileOptions compile{
      cinn::Target::Host(flags.max_cpu_isa),
      options.cache_dir.empty() ? cinn::CodeCache::DefaultFolder()
                                : std::filesystem::path(options.cache_dir),
      precision == "int16" || (precision.empty() && options.allow_16_bit)};

  const Place place = options.gpu ? Place::kGPU : Place::kCPU;

  std::vector<std::unique_ptr<Pass>> passes;
  const auto add = [&](const char* name, int level, std::function<void(Program&)> run) {
    passes.push_back(MakePass(name, std::move(run), level));
  };
  add("transfer_dtypes", kRequired, TransferDtypes);
  // From here on every tensor that can have an exact type has one.
  add("decompose", kRequired, [=](Program& program) { Decompose(program, decompose); });
  // Rewrites ask whether a value has other users, so duplicates and dead users must go first.
  add("eliminate_redundancy", kOptional, EliminateRedundancy);
  add("sink_transposes", kOptional, SinkTransposes);
  add("simplify", kOptional, Simplify);
  // The algebra needs channels last, and layers next to what is folded into them.
  add("fold_affine", kOptional, FoldAffine);
  add("mix_before_upsampling", kOptional, MixBeforeUpsampling);
  add("merge_layers", kOptional, MergeLayers);
  if (!options.gpu && precision != "fp32" && compile.target.dots != cinn::Target::Dots::kNone) {
    // Without VNNI, products of bytes would saturate.
    const DataType storage =
        compile.target.dots == cinn::Target::Dots::kFused ? DataType::kInt8 : DataType::kInt16;
    add("use_integers", kOptional, [=](Program& program) { UseIntegers(program, storage); });
  }
  // Merging leaves new biases to fold, and moving index maps leaves them side by side.
  add("fold_affine", kOptional, FoldAffine);
  add("simplify", kOptional, Simplify);
  add("hoist_invariants", kOptional, HoistInvariants);
  add("shape_for_stages", kOptional, options.gpu ? cinn::ShapeForGpu : cinn::ShapeForStages);
  add("eliminate_redundancy", kRequired, EliminateRedundancy);
  if (options.gpu) add("keep_on_host", kOptional, cinn::KeepOnHost);
  add("build_cinn_pass", kOptional, [=](Program& program) { cinn::BuildGroups(program, place); });
  add("compile_groups", kRequired, [=](Program& program) {
    if (!options.gpu) return cinn::CompileGroups(program, compile);
    cinn::CompileGroupsForGpu(program, {&gpu::OpenDevice(*options.gpu), options.gpu_precision,
                                        compile.cache_folder, flags.gpu_small_product});
  });
  passes.push_back(LoweringPass(place));
  add("inplace_pass", kOptional, InplacePass);
  return passes;
}

std::unique_ptr<Program> LowerReference(std::unique_ptr<Program> program,
                                        const PipelineOptions& options) {
  std::vector<std::unique_ptr<Pass>> passes;
  passes.push_back(LoweringPass());
  RunPasses(*program, std::move(passes), options);
  return program;
}

std::unique_ptr<Program> LowerOptimised(std::unique_ptr<Program> program,
                                        const PipelineOptions& options) {
  RunPasses(*program, OptimisingPasses(options), options);
  return program;
}

std::vector<std::string> PassNames() {
  std::vector<std::string> names;
  for (const std::unique_ptr<Pass>& pass : OptimisingPasses({})) {
    if (std::ranges::count(names, pass->name()) == 0) names.push_back(pass->name());
  }
  return names;
}

void RegisterPasses(PassRegistry& registry) {
  for (size_t i = 0; const std::unique_ptr<Pass>& pass : OptimisingPasses({})) {
    registry.Insert(pass->name(), [index = i++] { return std::move(OptimisingPasses({})[index]); });
  }
}

}  // namespace pir
