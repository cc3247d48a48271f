// Beyond the verifier: compiles a JSON program, and runs both of its plans.
#include <cstdlib>
#include <new>

#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/executor/interpreter.h"
#include "paddle/inference/pipeline.h"
#include "test/fuzz/fuzz.h"

using namespace pir;

namespace {

Tensors MakeInputs(const Program& program) {
  Tensors inputs;
  for (Operation& op : *program.block()) {
    if (!op.isa<pd::DataOp>()) continue;
    const auto type = op.result(0).type().dyn_cast<DenseTensorType>();
    Ints shape = type.dims();
    int64_t count = 1;
    for (int64_t& extent : shape) {
      if (extent < 0 || extent > 64) extent = 4;
      count *= std::max<int64_t>(extent, 1);
      PIR_REQUIRE(count <= 1 << 14, "an input is too large to be quick");
    }
    Scalars values;
    for (int64_t i = 0; i < count; ++i) values.emplace_back(i % 3);
    inputs.push_back(Tensor::Of(type.data_type(), shape, values));
  }
  return inputs;
}

}  // namespace

// Tensors come from here. A model may rightly ask for huge ones, which would only slow the search.
void* operator new(size_t bytes, std::align_val_t alignment) {
  void* block = nullptr;
  const size_t unit = std::max(static_cast<size_t>(alignment), sizeof block);
  if (bytes > 4 << 20 || posix_memalign(&block, unit, bytes) != 0) throw std::bad_alloc();
  return block;
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { free(block); }
void operator delete(void* block, size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  free(block);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto lower : {LowerReference, LowerOptimised}) {
    fuzz::Try(data, size, [&](std::string bytes) {
      std::unique_ptr<Program> program = fuzz::Import(*ParseJsonProgram(std::move(bytes)));
      const Tensors inputs = MakeInputs(*program);
      try {
        PirInterpreter plan(lower(std::move(program), {.threads = 1}), {});
        plan.Run(inputs, [] { Throw("a loop may rightly never end"); });
      } catch (const std::bad_alloc&) {
        Throw("a tensor is too large");
      }
    });
  }
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max, unsigned seed) {
  return fuzz::Mutate(data, size, max, seed, fuzz::EditJson);
}
