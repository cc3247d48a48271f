#include "paddle/cinn/gpu/codegen/thread_code.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include <algorithm>

namespace pir::cinn {
namespace {

using enum DataType;

constexpr unsigned kGlobalSpace = 1;
constexpr unsigned kSharedSpace = 3;
// For each multiprocessor, which leaves each 64 registers. Left alone, ptxas keeps to 32, too few
// for an unrolled fold to have its loads in flight together.
constexpr int kResidentThreads = 1024;

// How an element lies in memory. Turing has no instructions for bfloat16, so that is bits.
llvm::Type* StoredType(llvm::IRBuilderBase& builder, DataType dtype, int count = 1) {
  llvm::Type* element = dtype == kFloat16   ? builder.getHalfTy()
                        : dtype == kFloat32 ? builder.getFloatTy()
                        : dtype == kFloat64 ? builder.getDoubleTy()
                                            : builder.getIntNTy(8 * SizeOf(dtype));
  return count == 1 ? element : llvm::FixedVectorType::get(element, count);
}

Val FromStored(llvm::IRBuilderBase& builder, llvm::Value* element, DataType dtype) {
  if (dtype == kFloat16) return {builder.CreateFPExt(element, builder.getFloatTy()), kFloat32};
  if (dtype == kBFloat16) return Reinterpret(Convert({element, kInt16}, kInt32) << 16, kFloat32);
  return dtype == kBool ? Convert({element, kUInt8}, kBool) : Val(element, dtype);
}

llvm::Value* ToStored(llvm::IRBuilderBase& builder, const Val& x, DataType dtype) {
  if (dtype == kFloat16) return builder.CreateFPTrunc(x.Get(), builder.getHalfTy());
  if (dtype != kBFloat16) return Convert(x, dtype == kBool ? kUInt8 : dtype).Get();
  const Val bits = Reinterpret(x, kInt32);
  const Val to_even = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  return Convert(Select(Equal(x, x), to_even, 0x7fc0), kInt16).Get();
}

llvm::Align AlignmentOf(const ThreadCode::Memory& memory, size_t count) {
  return llvm::Align(std::min(count * SizeOf(memory.dtype), gpu::kVectorBytes));
}

}  // namespace

ThreadCode::ThreadCode(const KernelPlan& plan, const Function& function)
    : function_(function),
      first_number_(static_cast<int>(plan.buffers.size() - plan.shared.size()) + 1) {
  llvm::IRBuilderBase& builder = function.builder();
  std::vector<llvm::Type*> types(first_number_, builder.getPtrTy(kGlobalSpace));
  types.resize(first_number_ + plan.numbers, builder.getInt64Ty());
  // It takes the place of the StageFunction, which is still empty.
  builder.GetInsertBlock()->getParent()->eraseFromParent();
  llvm::Function* kernel =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), types, false),
                             llvm::Function::ExternalLinkage, gpu::kKernelName, function.module());
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", kernel));
  kernel->setDoesNotThrow();
  kernel->setConvergent();
  for (llvm::Argument& parameter : kernel->args()) parameters_.push_back(&parameter);
  llvm::LLVMContext& context = builder.getContext();
  for (const auto& [name, value] : {std::pair("kernel", 1), std::pair("maxntidx", plan.threads),
                                    std::pair("minctasm", kResidentThreads / plan.threads)}) {
    function.module()
        .getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(llvm::MDNode::get(
            context, {llvm::ValueAsMetadata::get(kernel), llvm::MDString::get(context, name),
                      llvm::ValueAsMetadata::get(builder.getInt32(value))}));
  }
  thread_ = {builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_tid_x, {}, {}), kInt32};
  block_ = {builder.CreateIntrinsic(llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {}, {}), kInt32};
}

Val ThreadCode::Number(const Dim& dim, DataType dtype) const {
  if (dim.is_constant()) return Convert(Constant(dim.value(), kInt64), dtype);
  return Convert({parameters_[first_number_ + dim.symbol().value().id], kInt64}, dtype);
}

ThreadCode::Memory ThreadCode::Global(int position, DataType dtype, bool is_read_only) const {
  return {parameters_[position], dtype, is_read_only};
}

ThreadCode::Memory ThreadCode::Shared(DataType dtype, int64_t elements) const {
  llvm::Module& module = function_.module();
  llvm::Type* type = llvm::ArrayType::get(StoredType(function_.builder(), dtype), elements);
  auto* array = new llvm::GlobalVariable(
      module, type, /*isConstant=*/false, llvm::GlobalValue::InternalLinkage,
      llvm::UndefValue::get(type), StrCat("shared", module.global_size()), nullptr,
      llvm::GlobalValue::NotThreadLocal, kSharedSpace);
  array->setAlignment(llvm::Align(gpu::kVectorBytes));
  return {array, dtype};
}

Vals ThreadCode::Load(const Memory& memory, const Val& offset, int count) const {
  llvm::IRBuilderBase& builder = function_.builder();
  llvm::Value* address =
      builder.CreateGEP(StoredType(builder, memory.dtype), memory.base, offset.Get(kInt32));
  llvm::LoadInst* load = builder.CreateAlignedLoad(StoredType(builder, memory.dtype, count),
                                                   address, AlignmentOf(memory, count));
  // This becomes ld.global.nc, which ptxas may move across stores and barriers.
  if (memory.is_read_only)
    load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(load->getContext(), {}));
  Vals values;
  for (int i = 0; i < count; ++i) {
    llvm::Value* element = count == 1 ? load : builder.CreateExtractElement(load, i);
    values.push_back(FromStored(builder, element, memory.dtype));
  }
  return values;
}

void ThreadCode::Store(const Memory& memory, const Val& offset, const Vals& values) const {
  llvm::IRBuilderBase& builder = function_.builder();
  const int count = static_cast<int>(values.size());
  llvm::Value* all = llvm::PoisonValue::get(StoredType(builder, memory.dtype, count));
  for (int i = 0; i < count; ++i) {
    llvm::Value* element = ToStored(builder, values[i], memory.dtype);
    all = count == 1 ? element : builder.CreateInsertElement(all, element, i);
  }
  llvm::Value* address =
      builder.CreateGEP(StoredType(builder, memory.dtype), memory.base, offset.Get(kInt32));
  builder.CreateAlignedStore(all, address, AlignmentOf(memory, count));
}

Val ThreadCode::Rounded(const Val& x, DataType dtype) const {
  llvm::IRBuilderBase& builder = function_.builder();
  return IsHalf(dtype) ? FromStored(builder, ToStored(builder, x, dtype), dtype) : x;
}

void ThreadCode::Barrier() const {
  function_.builder().CreateIntrinsic(llvm::Intrinsic::nvvm_barrier0, {}, {});
}

// The instruction moves 32 bits.
Val ThreadCode::Exchange(const Val& x, int bit) const {
  if (SizeOf(x.dtype()) == sizeof(int64_t)) {
    const Val bits = Reinterpret(x, kInt64);
    const auto half = [&](int shift) {
      return (Convert(Exchange(Convert(bits >> shift, kInt32), bit), kInt64) & UINT32_MAX) << shift;
    };
    const Val low = half(0);
    return Reinterpret(low | half(32), x.dtype());
  }
  llvm::IRBuilderBase& builder = function_.builder();
  const Val word = IsFloat(x.dtype()) ? Reinterpret(x, kInt32) : Convert(x, kInt32);
  const Val other(builder.CreateIntrinsic(llvm::Intrinsic::nvvm_shfl_sync_bfly_i32, {},
                                          {/*members=*/builder.getInt32(UINT32_MAX), word.Get(),
                                           builder.getInt32(bit), builder.getInt32(kWarp - 1)}),
                  kInt32);
  return IsFloat(x.dtype()) ? Reinterpret(other, x.dtype()) : Convert(other, x.dtype());
}

void ThreadCode::Return() const { function_.builder().CreateRetVoid(); }

}  // namespace pir::cinn
