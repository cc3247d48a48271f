#include "paddle/cinn/codegen/code.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

#include <numeric>

#include "paddle/common/errors.h"

namespace pir::cinn {

struct Function::State {
  llvm::LLVMContext context;
  llvm::Module module{"stage", context};
  llvm::IRBuilder<> builder{context};
  llvm::Function* function = nullptr;
  std::vector<std::map<std::vector<intptr_t>, Val>> scopes{1};
};

namespace {

using Instruction = llvm::Instruction;
using Predicate = llvm::CmpInst::Predicate;

thread_local Function::State* current = nullptr;

llvm::IRBuilder<>& B() { return current->builder; }

llvm::Type* TypeOf(DataType dtype, int lanes = 1) {
  llvm::Type* scalar = dtype == DataType::kFloat32   ? B().getFloatTy()
                       : dtype == DataType::kFloat64 ? B().getDoubleTy()
                       : dtype == DataType::kBool    ? B().getInt1Ty()
                                                     : B().getIntNTy(8 * SizeOf(dtype));
  return lanes == 1 ? scalar : llvm::FixedVectorType::get(scalar, lanes);
}

bool IsSigned(DataType dtype) { return dtype != DataType::kBool && dtype != DataType::kUInt8; }

// A bool is a bit in a register, and a byte in memory.
DataType Stored(DataType dtype) { return dtype == DataType::kBool ? DataType::kUInt8 : dtype; }

// Operands brought to one dtype and one number of lanes.
struct Unified {
  Unified(std::initializer_list<Val> operands, int least_lanes = 1) : lanes(least_lanes) {
    for (const Val& x : operands) {
      if (x.dtype() == DataType::kUndefined) continue;
      PIR_CHECK(dtype == DataType::kUndefined || dtype == x.dtype());
      dtype = x.dtype();
      lanes = std::max(lanes, x.lanes());
    }
    if (dtype == DataType::kUndefined) dtype = DataType::kInt64;
    for (const Val& x : operands) values.push_back(Splat(Val(x.Get(dtype), dtype), lanes).Get());
  }

  DataType dtype = DataType::kUndefined;
  int lanes;
  llvm::SmallVector<llvm::Value*, 3> values;
};

Val Binary(const Val& a, const Val& b, Instruction::BinaryOps on_signed,
           Instruction::BinaryOps on_unsigned, Instruction::BinaryOps on_floats) {
  const Unified x({a, b});
  const auto op = IsFloat(x.dtype) ? on_floats : IsSigned(x.dtype) ? on_signed : on_unsigned;
  return {B().CreateBinOp(op, x.values[0], x.values[1]), x.dtype};
}

Val Binary(const Val& a, const Val& b, Instruction::BinaryOps op) {
  return Binary(a, b, op, op, op);
}

Val Compare(const Val& a, const Val& b, Predicate on_signed, Predicate on_unsigned,
            Predicate on_floats) {
  const Unified x({a, b});
  const Predicate predicate = IsFloat(x.dtype)    ? on_floats
                              : IsSigned(x.dtype) ? on_signed
                                                  : on_unsigned;
  return {B().CreateCmp(predicate, x.values[0], x.values[1]), DataType::kBool};
}

// Whether `x` is that integer, and `other` an integer that can stand for the result.
bool IsNeutral(const Val& x, int64_t neutral, const Val& other) {
  return x.known() == neutral && IsInteger(other.dtype());
}

llvm::Intrinsic::ID IntrinsicNamed(std::string_view name) {
  const llvm::Intrinsic::ID id = llvm::Function::lookupIntrinsicID("llvm." + std::string(name));
  PIR_CHECK(id != llvm::Intrinsic::not_intrinsic);
  return id;
}

llvm::BasicBlock* NewBlock() {
  return llvm::BasicBlock::Create(current->context, "", B().GetInsertBlock()->getParent());
}

void Scoped(FunctionRef<void()> body) {
  current->scopes.emplace_back();
  body();
  current->scopes.pop_back();
}

llvm::Value* MaskOf(const Lanes& lanes) {
  return lanes.mask ? Splat(lanes.mask, lanes.count).Get()
                    : Constant(1, DataType::kBool, lanes.count).Get();
}

}  // namespace

int Val::lanes() const {
  const auto* vector =
      value_ != nullptr ? llvm::dyn_cast<llvm::FixedVectorType>(value_->getType()) : nullptr;
  return vector != nullptr ? static_cast<int>(vector->getNumElements()) : 1;
}

std::optional<int64_t> Val::known() const {
  if (number_) {
    const auto* integer = std::get_if<int64_t>(&number_->value());
    return integer != nullptr ? std::optional(*integer) : std::nullopt;
  }
  const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(value_);
  if (constant == nullptr) return std::nullopt;
  return IsSigned(dtype_) ? constant->getSExtValue()
                          : static_cast<int64_t>(constant->getZExtValue());
}

llvm::Value* Val::Get(DataType dtype) const {
  return number_ ? Constant(*number_, dtype).Get() : value_;
}

Val Constant(Scalar value, DataType dtype, int lanes) {
  llvm::Type* type = TypeOf(dtype, lanes);
  if (IsFloat(dtype)) return {llvm::ConstantFP::get(type, value.ToDouble()), dtype};
  return {llvm::ConstantInt::get(type, std::get<int64_t>(value.value()), true), dtype};
}

Val Iota(DataType dtype, int lanes) {
  if (lanes == 1) return Constant(0, dtype);
  std::vector<llvm::Constant*> elements(lanes);
  for (int i = 0; i < lanes; ++i)
    elements[i] = llvm::cast<llvm::Constant>(Constant(i, dtype).Get());
  return {llvm::ConstantVector::get(elements), dtype};
}

Val Splat(const Val& x, int lanes) {
  if (x.lanes() > 1 || lanes == 1) return x;
  return Memoized({reinterpret_cast<intptr_t>(x.Get()), lanes, static_cast<int>(x.dtype())},
                  [&] { return Val(B().CreateVectorSplat(lanes, x.Get()), x.dtype()); });
}

Val operator+(const Val& a, const Val& b) {
  if (IsNeutral(a, 0, b) || IsNeutral(b, 0, a)) return IsNeutral(a, 0, b) ? b : a;
  return Binary(a, b, Instruction::Add, Instruction::Add, Instruction::FAdd);
}

Val operator-(const Val& a, const Val& b) {
  return IsNeutral(b, 0, a) ? a
                            : Binary(a, b, Instruction::Sub, Instruction::Sub, Instruction::FSub);
}

Val operator*(const Val& a, const Val& b) {
  if (IsNeutral(a, 1, b) || IsNeutral(b, 1, a)) return IsNeutral(a, 1, b) ? b : a;
  if (IsNeutral(b, 0, a)) return Constant(0, a.dtype(), a.lanes());
  return Binary(a, b, Instruction::Mul, Instruction::Mul, Instruction::FMul);
}

Val operator/(const Val& a, const Val& b) {
  return Binary(a, b, Instruction::SDiv, Instruction::UDiv, Instruction::FDiv);
}
Val operator%(const Val& a, const Val& b) {
  return Binary(a, b, Instruction::SRem, Instruction::URem, Instruction::FRem);
}
Val operator&(const Val& a, const Val& b) { return Binary(a, b, Instruction::And); }
Val operator|(const Val& a, const Val& b) { return Binary(a, b, Instruction::Or); }
Val operator^(const Val& a, const Val& b) { return Binary(a, b, Instruction::Xor); }
Val operator<<(const Val& a, const Val& b) { return Binary(a, b, Instruction::Shl); }
Val operator>>(const Val& a, const Val& b) { return Binary(a, b, Instruction::AShr); }
Val operator<(const Val& a, const Val& b) {
  return Compare(a, b, Predicate::ICMP_SLT, Predicate::ICMP_ULT, Predicate::FCMP_OLT);
}
Val operator<=(const Val& a, const Val& b) {
  return Compare(a, b, Predicate::ICMP_SLE, Predicate::ICMP_ULE, Predicate::FCMP_OLE);
}
Val Equal(const Val& a, const Val& b) {
  return Compare(a, b, Predicate::ICMP_EQ, Predicate::ICMP_EQ, Predicate::FCMP_OEQ);
}
Val InRange(const Val& index, const Val& extent) {
  return Compare(index, extent, Predicate::ICMP_ULT, Predicate::ICMP_ULT,
                 Predicate::BAD_FCMP_PREDICATE);
}
Val Quotient(const Val& a, const Val& b) {
  return IsNeutral(b, 1, a) ? a : Binary(a, b, Instruction::UDiv);
}
Val operator-(const Val& a) {
  return IsFloat(a.dtype()) ? Val(B().CreateFNeg(a.Get()), a.dtype()) : 0 - a;
}
Val operator~(const Val& a) { return {B().CreateNot(a.Get()), a.dtype()}; }

Val Select(const Val& condition, const Val& a, const Val& b) {
  const Unified x({a, b}, condition.lanes());
  if (const std::optional<int64_t> known = condition.known())
    return {x.values[*known != 0 ? 0 : 1], x.dtype};
  return {B().CreateSelect(Splat(condition, x.lanes).Get(), x.values[0], x.values[1]), x.dtype};
}

Ptr Select(const Val& condition, const Ptr& a, const Ptr& b) {
  if (const std::optional<int64_t> known = condition.known()) return *known != 0 ? a : b;
  return {B().CreateSelect(condition.Get(), a.value_, b.value_), a.dtype_};
}

// Not llvm.fma, which becomes a library call on a CPU without the instruction.
Val Fma(const Val& a, const Val& b, const Val& c) {
  const Unified x({a, b, c});
  return {B().CreateIntrinsic(llvm::Intrinsic::fmuladd, {x.values[0]->getType()}, x.values),
          x.dtype};
}

Val AddToProduct(const Val& a, const Val& b) {
  const auto* product = llvm::dyn_cast<llvm::BinaryOperator>(a.Get());
  if (product == nullptr || product->getOpcode() != Instruction::FMul) return a + b;
  return Fma({product->getOperand(0), a.dtype()}, {product->getOperand(1), a.dtype()}, b);
}

// An empty piece of assembly keeps the factors alive past the instruction.
Val InPlace(const Val& result, const Val& a, const Val& b) {
  const Unified x({result, a, b});
  llvm::Type* type = result.Get()->getType();
  auto* signature = llvm::FunctionType::get(B().getVoidTy(), {type, type, type}, false);
  B().CreateCall(llvm::InlineAsm::get(signature, "", "v,v,v", true), x.values);
  return result;
}

Val Intrinsic(std::string_view name, const Val& x) {
  return {B().CreateUnaryIntrinsic(IntrinsicNamed(name), x.Get()), x.dtype()};
}

Val Intrinsic(std::string_view name, const Vals& operands, DataType result) {
  std::vector<llvm::Value*> values;
  for (const Val& operand : operands) values.push_back(operand.Get());
  return {B().CreateIntrinsic(IntrinsicNamed(name), {}, values), result};
}

Val Convert(const Val& x, DataType dtype) {
  if (x.dtype() == DataType::kUndefined) return {x.Get(dtype), dtype};
  if (x.dtype() == dtype) return x;
  if (dtype == DataType::kBool) return ~Equal(x, 0);
  llvm::Type* type = TypeOf(dtype, x.lanes());
  const auto op =
      llvm::CastInst::getCastOpcode(x.Get(), IsSigned(x.dtype()), type, IsSigned(dtype));
  return {B().CreateCast(op, x.Get(), type), dtype};
}

Val Reinterpret(const Val& x, DataType dtype) {
  const auto lanes = static_cast<int>(x.lanes() * SizeOf(x.dtype()) / SizeOf(dtype));
  return {B().CreateBitCast(x.Get(), TypeOf(dtype, lanes)), dtype};
}

Val Shuffle(const Val& a, const Val& b, std::span<const int> indices) {
  if (a.lanes() == 1 && !b) return Splat(a, static_cast<int>(indices.size()));
  if (indices.size() == 1) {
    const bool first = indices[0] < a.lanes();
    return {B().CreateExtractElement((first ? a : b).Get(), indices[0] - (first ? 0 : a.lanes())),
            a.dtype()};
  }
  llvm::Value* second = b ? b.Get() : llvm::PoisonValue::get(a.Get()->getType());
  return {B().CreateShuffleVector(a.Get(), second, llvm::ArrayRef(indices.data(), indices.size())),
          a.dtype()};
}

Val AnyLane(const Val& mask) {
  return mask.lanes() == 1 ? mask : Val(B().CreateOrReduce(mask.Get()), DataType::kBool);
}

Ptr Ptr::FromAddress(const Val& address, DataType dtype) {
  return {B().CreateIntToPtr(address.Get(), B().getPtrTy()), dtype};
}

Val Ptr::address() const {
  return {B().CreatePtrToInt(value_, B().getInt64Ty()), DataType::kInt64};
}

Ptr Ptr::operator+(const Val& elements) const {
  if (elements.known() == 0) return *this;
  return {B().CreateGEP(TypeOf(Stored(dtype_)), value_, elements.Get()), dtype_};
}

Val Ptr::Load(const Lanes& lanes) const {
  llvm::Type* type = TypeOf(Stored(dtype_), lanes.count);
  llvm::Value* loaded =
      lanes.mask
          ? static_cast<llvm::Value*>(B().CreateMaskedLoad(
                type, value_, llvm::Align(1), MaskOf(lanes), llvm::Constant::getNullValue(type)))
          : B().CreateAlignedLoad(type, value_, llvm::Align(1));
  return Convert({loaded, Stored(dtype_)}, dtype_);
}

void Ptr::Store(const Val& x, const Lanes& lanes) const {
  llvm::Value* value = Splat(Convert(x, Stored(dtype_)), lanes.count).Get();
  if (lanes.mask) {
    B().CreateMaskedStore(value, value_, llvm::Align(1), MaskOf(lanes));
  } else {
    B().CreateAlignedStore(value, value_, llvm::Align(1));
  }
}

Val Ptr::Gather(const Val& offsets, const Lanes& lanes) const {
  if (lanes.count == 1) return (*this + offsets).Load();
  llvm::Type* type = TypeOf(Stored(dtype_), lanes.count);
  return Convert(
      {B().CreateMaskedGather(type, (*this + offsets).value_, llvm::Align(SizeOf(dtype_)),
                              MaskOf(lanes), llvm::Constant::getNullValue(type)),
       Stored(dtype_)},
      dtype_);
}

void Ptr::Scatter(const Val& x, const Val& offsets, const Lanes& lanes) const {
  B().CreateMaskedScatter(Splat(Convert(x, Stored(dtype_)), lanes.count).Get(),
                          (*this + offsets).value_, llvm::Align(SizeOf(dtype_)), MaskOf(lanes));
}

void Ptr::Prefetch() const {
  B().CreateIntrinsic(
      llvm::Intrinsic::prefetch, {B().getPtrTy()},
      {value_, /*read*/ B().getInt32(0), /*locality*/ B().getInt32(2), /*data*/ B().getInt32(1)});
}

Ptr Local(DataType dtype, int64_t elements) {
  llvm::BasicBlock& entry = current->function->getEntryBlock();
  llvm::AllocaInst* memory =
      llvm::IRBuilder<>(&entry, entry.begin())
          .CreateAlloca(llvm::ArrayType::get(TypeOf(Stored(dtype)), elements));
  memory->setAlignment(llvm::Align(elements > 1 ? 64 : 8));
  return {memory, dtype};
}

Ptr Filled(float value, int64_t elements) {
  const std::string name = StrCat("filled ", value, " ", elements);
  const std::vector<float> values(elements, value);
  llvm::Constant* contents = llvm::ConstantDataArray::get(current->context, values);
  llvm::Constant* array = current->module.getOrInsertGlobal(name, contents->getType(), [&] {
    auto* global = new llvm::GlobalVariable(current->module, contents->getType(), true,
                                            llvm::GlobalValue::PrivateLinkage, contents, name);
    global->setAlignment(llvm::Align(64));
    return global;
  });
  return {array, DataType::kFloat32};
}

// The test is made before the loop and at its foot, so a round takes one branch.
void While(Vals& state, FunctionRef<Val()> condition, FunctionRef<void()> body) {
  for (Val& value : state)
    value = value.dtype() == DataType::kUndefined ? Convert(value, DataType::kInt64) : value;
  const Val enters = condition();
  if (enters.known() == 0) return;
  const Vals initial = state;
  llvm::BasicBlock* before = B().GetInsertBlock();
  llvm::BasicBlock* head = NewBlock();
  llvm::BasicBlock* after = NewBlock();
  enters.known() ? B().CreateBr(head) : B().CreateCondBr(enters.Get(), head, after);

  const auto merge = [&] {
    std::vector<llvm::PHINode*> phis;
    for (const Val& value : initial) {
      phis.push_back(B().CreatePHI(value.Get()->getType(), 2));
      phis.back()->addIncoming(value.Get(), before);
    }
    return phis;
  };
  const auto adopt = [&](const std::vector<llvm::PHINode*>& phis) {
    for (size_t i = 0; i < state.size(); ++i) state[i] = {phis[i], initial[i].dtype()};
  };
  const auto feed = [&](const std::vector<llvm::PHINode*>& phis, llvm::BasicBlock* from) {
    for (size_t i = 0; i < state.size(); ++i) phis[i]->addIncoming(state[i].Get(), from);
  };
  B().SetInsertPoint(head);
  const std::vector<llvm::PHINode*> carried = merge();
  adopt(carried);
  Scoped([&] {
    body();
    B().CreateCondBr(condition().Get(), head, after);
  });
  llvm::BasicBlock* foot = B().GetInsertBlock();
  feed(carried, foot);
  after->moveAfter(foot);
  B().SetInsertPoint(after);
  if (enters.known()) return;
  const std::vector<llvm::PHINode*> results = merge();
  feed(results, foot);
  adopt(results);
}

void For(const Val& begin, const Val& end, int64_t step, Vals& state,
         FunctionRef<void(const Val&)> body) {
  const std::optional<int64_t> length = (end - begin).known();
  if (length > 0 && length <= step) return body(Convert(begin, DataType::kInt64));
  Vals all = state;
  all.push_back(begin);
  const auto round = [&] {
    state.assign(all.begin(), all.end() - 1);
    body(all.back());
    std::ranges::copy(state, all.begin());
    all.back() = all.back() + step;
  };
  While(all, [&] { return all.back() < end; }, round);
  state.assign(all.begin(), all.end() - 1);
}

void For(const Val& begin, const Val& end, int64_t step, FunctionRef<void(const Val&)> body) {
  Vals none;
  For(begin, end, step, none, body);
}

void If(const Val& condition, FunctionRef<void()> body) {
  IfElse(condition, body, [] {});
}

void IfElse(const Val& condition, FunctionRef<void()> yes, FunctionRef<void()> no) {
  if (const std::optional<int64_t> known = condition.known()) return *known != 0 ? yes() : no();
  llvm::BasicBlock* arms[] = {NewBlock(), NewBlock()};
  llvm::BasicBlock* after = NewBlock();
  B().CreateCondBr(condition.Get(), arms[0], arms[1]);
  for (const int arm : {0, 1}) {
    B().SetInsertPoint(arms[arm]);
    Scoped(arm == 0 ? yes : no);
    B().CreateBr(after);
  }
  B().SetInsertPoint(after);
}

Val Memoized(const std::vector<intptr_t>& key, FunctionRef<Val()> make) {
  for (const auto& scope : current->scopes) {
    if (const auto found = scope.find(key); found != scope.end()) return found->second;
  }
  const Val made = make();
  return current->scopes.back()[key] = made;
}

Function::Function(const Target& target) : state_(std::make_unique<State>()) {
  PIR_CHECK(current == nullptr);
  current = state_.get();
  state_->context.setDiscardValueNames(true);
  llvm::Type* pointer = B().getPtrTy();
  llvm::Type* integer = B().getInt64Ty();
  llvm::Function* function = llvm::Function::Create(
      llvm::FunctionType::get(B().getInt32Ty(),
                              {pointer, pointer, integer, integer, integer, integer}, false),
      llvm::Function::ExternalLinkage, "stage", state_->module);
  function->setDoesNotThrow();
  function->setDSOLocal(true);
  function->addFnAttr("min-legal-vector-width", std::to_string(32 * target.lanes));
  function->addFnAttr("no-builtins");
  state_->function = function;
  B().SetInsertPoint(llvm::BasicBlock::Create(state_->context, "", function));
}

Function::~Function() { current = nullptr; }

Ptr Function::PointerParameter(int index, DataType dtype) const {
  return {state_->function->getArg(index), dtype};
}

Val Function::Parameter(int index) const {
  return {state_->function->getArg(index), DataType::kInt64};
}

void Function::Return(const Val& status) const {
  state_->builder.CreateRet(Convert(status, DataType::kInt32).Get());
}

llvm::Module& Function::module() const { return state_->module; }

llvm::IRBuilderBase& Function::builder() const { return state_->builder; }

std::string Function::Text() const {
  std::string text;
  llvm::raw_string_ostream(text) << state_->module;
  return text;
}

}  // namespace pir::cinn
