// Builds pd_op programs, and puts them through the whole pipeline.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "paddle/cinn/target.h"
#include "paddle/dialect/cinn_op/cinn_ops.h"
#include "paddle/inference/pipeline.h"
#include "paddle/ir/pass_manager.h"
#include "paddle/runtime/threads.h"
#include "paddle/runtime/tiles/stage_kernel.h"
#include "test/cinn/numbers.h"
#include "test/lowering/test_program.h"

namespace pir {

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

// Copies that start or end at a page which cannot be touched. No sanitizer sees into generated
// code.
inline Tensors Fenced(Tensors xs, bool at_end) {
  const size_t page = getpagesize();
  for (Tensor& x : xs) {
    const size_t inner = (x.bytes() + page - 1) / page * page, size = inner + 2 * page;
    auto* const all =
        static_cast<char*>(mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    char* const start = all + page + (at_end ? inner - x.bytes() : 0);
    mprotect(all + page, inner, PROT_WRITE);
    std::copy_n(x.data<char>(), x.bytes(), start);
    mprotect(all + page, inner, PROT_READ);
    x = Tensor(x.dtype(), x.shape(), {start, [=](void*) { munmap(all, size); }});
  }
  return xs;
}

// The instruction sets that this machine runs. Those with VNNI differ only in integer products.
inline Strings HostIsas(bool with_vnni = false) {
  Strings isas;
  for (const char* isa : {"avx512_vnni", "avx512", "avx2_vnni", "avx2", "sse2", "neon"}) {
    const bool wanted = with_vnni || !std::string_view(isa).ends_with("vnni");
    if (wanted && cinn::Target::Host(isa).isa == isa) isas.push_back(isa);
  }
  return isas;
}

// Generates NEON code for a grouped program, without running it.
void CompileForNeon(Program& grouped);

// For a longer search, PADDLE_TEST_SEEDS multiplies the count.
inline auto Seeds(int count) {
  const char* factor = getenv("PADDLE_TEST_SEEDS");
  return testing::Range(0, count * (factor != nullptr ? atoi(factor) : 1));
}

inline std::vector<cinn::JitKernelOp> JitKernels(const Program& program) {
  std::vector<cinn::JitKernelOp> kernels;
  program.module_op()->Walk([&](Operation* op) {
    if (auto kernel = op->dyn_cast<cinn::JitKernelOp>()) kernels.push_back(kernel);
  });
  return kernels;
}

inline const StageProgram& StagesOf(cinn::JitKernelOp op) {
  return static_cast<const StageKernel&>(op.kernel()).program();
}

class CompilerTest : public ProgramTest {
 public:
  // A pd_op with one result. Mutable attributes are given like any other, or else as operands;
  // optional operands may be left out.
  Value Call(const std::string& name, const Values& tensors, Attributes attributes = {}) {
    Values operands;
    auto next = tensors.begin();
    for (const ArgRecord& arg : RecordOf(context->GetOpInfo("pd_op." + name))->args) {
      if (!arg.is_operand()) continue;
      const auto given = std::ranges::find(attributes, arg.name, &Attributes::value_type::first);
      if (given != attributes.end()) {
        operands.push_back(BuildLiteral(builder, given->second));
        attributes.erase(given);
      } else if (next != tensors.end()) {
        operands.push_back(*next++);
      } else {
        operands.push_back(arg.is_mutable ? BuildLiteral(builder, arg.default_value()) : Value());
      }
    }
    return Op(name, operands, attributes);
  }

  Value Concat(const Values& xs, int axis) {
    return Call("concat", {Combine(xs)}, {{"axis", axis}});
  }

  Value Constant(const Tensor& value) {
    const InsertionGuard guard(builder);
    builder.SetInsertionPointToStart(program.block());
    return Weight(StrCat("w", program.parameters_num()), value);
  }

  void Outputs(const Values& xs) {
    for (size_t i = 0; i < xs.size(); ++i) Output(xs[i], StrCat("out", i));
  }

  static Ints DimsOf(Value x) { return x.type().dyn_cast<DenseTensorType>().dims(); }

  // A copy, after the passes that come before code generation.
  std::unique_ptr<Program> Grouped() const {
    PassRegistry registry;
    RegisterPasses(registry);
    PassManager passes(context.get());
    for (const std::string& name : PassNames()) {
      if (name == "compile_groups") break;
      passes.AddPass(registry.Get(name));
    }
    std::unique_ptr<Program> grouped = program.Clone();
    passes.Run(grouped.get());
    return grouped;
  }

  std::shared_ptr<Program> Reference() const { return LowerReference(program.Clone(), {}); }

  std::shared_ptr<Program> Optimised(const std::string& isa = "") const {
    const ScopedVariable cap("FLAGS_max_cpu_isa", isa);
    return LowerOptimised(program.Clone(), {.cache_dir = "/dev/null"});  // Nothing is cached.
  }
};

class SeededTest : public CompilerTest, public testing::WithParamInterface<int> {
 protected:
  int Below(size_t limit) { return static_cast<int>(random() % limit); }
  int Between(int low, int high) { return low + Below(high - low + 1); }
  bool OneIn(int n) { return Below(n) == 0; }

  template <typename T>
  T Any(const std::vector<T>& items) {
    return items[Below(items.size())];
  }
  template <typename T>
  T Any(std::initializer_list<T> items) {
    return items.begin()[Below(items.size())];
  }

  void TearDown() override {
    if (HasFailure() && getenv("PADDLE_TEST_PRINT") != nullptr) std::cout << program;
  }

  std::mt19937 random{static_cast<uint32_t>(GetParam())};
};

}  // namespace pir
