// The Generator: from a stage, through LLVM, to code.
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ManagedStatic.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>
#include <stdexcept>

#include "paddle/cinn/codegen/emit.h"
#include "paddle/cinn/generator.h"
#include "paddle/cinn/generator_id.h"
#include "paddle/cinn/gpu/codegen/emit_kernel.h"

namespace pir::cinn {
namespace {

std::unique_ptr<llvm::TargetMachine> MakeMachine(const Target& target) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    // Loop strength reduction would take 40% of the time to compile, and gains nothing on addresses
    // that are written as these are. This copy of LLVM is ours alone, and so are its options.
    llvm::cl::getRegisteredOptions().lookup("disable-lsr")->addOccurrence(0, "disable-lsr", "true");
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  std::string error;
  const llvm::Target* backend =
      llvm::TargetRegistry::lookupTarget(std::string(target.triple), error);
  if (backend == nullptr)
    Throw<Unimplemented>("there is no code generator for ", target.isa, ": ", error);
  // On AArch64 only the tiny model addresses constants without regard to page boundaries.
  const bool is_arm = target.triple.starts_with("aarch64");
  return std::unique_ptr<llvm::TargetMachine>(backend->createTargetMachine(
      target.triple, target.is_gpu ? target.isa : "generic", target.features, {}, llvm::Reloc::PIC_,
      is_arm ? llvm::CodeModel::Tiny : llvm::CodeModel::Small, llvm::CodeGenOptLevel::Less));
}

std::string Generate(const Function& function, const Target& target, llvm::CodeGenFileType type,
                     const std::string& name) {
  const std::unique_ptr<llvm::TargetMachine> machine = MakeMachine(target);
  llvm::Module& module = function.module();
  module.setTargetTriple(target.triple);
  module.setDataLayout(machine->createDataLayout());
  // The back end would abort the process on malformed IR.
  std::string complaint;
  if (llvm::raw_string_ostream stream(complaint); llvm::verifyModule(module, &stream)) {
    Throw<InternalError>("the code for ", name, " is malformed: ", complaint);
  }
  llvm::SmallString<0> output;
  llvm::raw_svector_ostream stream(output);
  llvm::legacy::PassManager passes;
  PIR_CHECK(!machine->addPassesToEmitFile(passes, stream, nullptr, type));
  passes.run(module);
  return std::string(output);
}

std::string Generate(const Stage& kernel, const Target& target, llvm::CodeGenFileType type) {
  const Function function(target);
  EmitStage(kernel, target, function);
  return Generate(function, target, type, kernel.name);
}

// Lays an object's sections out in one block, code first.
class ImageMemory : public llvm::RuntimeDyld::MemoryManager, public llvm::JITSymbolResolver {
 public:
  bool needsToReserveAllocationSpace() override { return true; }

  void reserveAllocationSpace(uintptr_t code, llvm::Align /*code_alignment*/, uintptr_t constants,
                              llvm::Align /*constant_alignment*/, uintptr_t data,
                              llvm::Align /*data_alignment*/) override {
    data_end_ = llvm::alignTo(code, kImageAlignment);
    memory_.resize((data_end_ + 2 * (constants + data)) / kImageAlignment + 16);
  }

  uint8_t* allocateCodeSection(uintptr_t size, unsigned /*alignment*/, unsigned /*id*/,
                               llvm::StringRef /*name*/) override {
    ++code_sections_;
    return size <= data_end_ ? bytes() : nullptr;
  }

  uint8_t* allocateDataSection(uintptr_t size, unsigned alignment, unsigned /*id*/,
                               llvm::StringRef /*name*/, bool /*read_only*/) override {
    const size_t start = llvm::alignTo(data_end_, std::max(alignment, 1U));
    data_end_ = start + size;
    return data_end_ <= memory_.size() * kImageAlignment ? bytes() + start : nullptr;
  }

  void registerEHFrames(uint8_t* /*address*/, uint64_t /*load_address*/, size_t /*size*/) override {
  }
  void deregisterEHFrames() override {}
  bool finalizeMemory(std::string* /*error*/) override { return false; }
  void lookup(const LookupSet& /*symbols*/, OnResolvedFunction resolved) override {
    resolved(LookupResult());
  }
  llvm::Expected<LookupSet> getResponsibilitySet(const LookupSet& /*symbols*/) override {
    return LookupSet();
  }

  Image image() {
    PIR_CHECK(code_sections_ == 1);
    return {bytes(), bytes() + data_end_};
  }

 private:
  struct alignas(kImageAlignment) Line {
    uint8_t bytes[kImageAlignment];
  };

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(memory_.data()); }

  std::vector<Line> memory_;
  size_t data_end_ = 0;
  int code_sections_ = 0;
};

template <typename T>
T Unwrap(llvm::Expected<T> expected) {
  if (!expected) Throw<InternalError>(llvm::toString(expected.takeError()));
  return std::move(*expected);
}

Image Link(const Stage& kernel, const Target& target) {
  const std::string bytes = Generate(kernel, target, llvm::CodeGenFileType::ObjectFile);
  const auto object = Unwrap(llvm::object::ObjectFile::createObjectFile({bytes, "stage"}));
  for (const llvm::object::SymbolRef& symbol : object->symbols()) {
    const std::string name = Unwrap(symbol.getName()).str();
    if ((Unwrap(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0 && !name.empty()) {
      Throw<InternalError>("the code for ", kernel.name, " calls ", name);
    }
  }
  ImageMemory memory;
  llvm::RuntimeDyld linker(memory, memory);
  linker.loadObject(*object);
  linker.resolveRelocations();
  if (linker.hasError())
    Throw<InternalError>("cannot link ", kernel.name, ": ", linker.getErrorString().str());
  return memory.image();
}

// Our own exceptions would point into this library after it has been unloaded.
std::string WithStandardErrors(FunctionRef<std::string()> generate) {
  try {
    return generate();
  } catch (const Error& error) {
    throw std::runtime_error(error.what());
  }
}

class LlvmGenerator final : public Generator {
  Image Assemble(const Stage& kernel, const Target& target) const override {
    return WithStandardErrors([&] { return Link(kernel, target); });
  }

  std::string AssemblyText(const Stage& kernel, const Target& target) const override {
    return WithStandardErrors(
        [&] { return Generate(kernel, target, llvm::CodeGenFileType::AssemblyFile); });
  }

  std::string AssemblePtx(const KernelPlan& plan) const override {
    return WithStandardErrors([&] {
      const Function function(kGpuTarget);
      EmitKernel(plan, function);
      return Generate(function, kGpuTarget, llvm::CodeGenFileType::AssemblyFile,
                      plan.stages[0].stage.name);
    });
  }
};

}  // namespace

const Generator* PaddleIrGenerator(const char* id) {
  static const llvm::llvm_shutdown_obj frees_llvm_on_unloading;
  static const LlvmGenerator generator;
  return std::string_view(id) == kGeneratorId ? &generator : nullptr;
}

}  // namespace pir::cinn
