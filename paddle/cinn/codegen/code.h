// A small typed language over LLVM's IR builder, so that emitters read like the code that they
// write and need none of LLVM's headers. No optimiser runs afterwards: what is written is what the
// instruction selector gets.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "paddle/cinn/target.h"
#include "paddle/common/data_type.h"
#include "paddle/common/function_ref.h"
#include "paddle/runtime/scalar.h"

namespace llvm {
class IRBuilderBase;
class Value;
class Module;
}  // namespace llvm

namespace pir::cinn {

// A scalar or a vector of the function that this thread is writing. Beside a vector a scalar is
// spread over the lanes, and beside a Val a C++ number takes its dtype.
class Val {
 public:
  Val() = default;
  Val(llvm::Value* value, DataType dtype) : value_(value), dtype_(dtype) {}
  template <typename T>
    requires std::is_arithmetic_v<T>
  Val(T number) : number_(Scalar(number)) {}  // NOLINT(google-explicit-constructor)

  explicit operator bool() const { return value_ != nullptr || number_; }
  DataType dtype() const { return dtype_; }
  int lanes() const;
  // Its value, if it is a scalar integer or bool that is known now.
  std::optional<int64_t> known() const;
  // A number becomes a constant of `dtype`.
  llvm::Value* Get(DataType dtype = DataType::kInt64) const;

 private:
  llvm::Value* value_ = nullptr;
  DataType dtype_ = DataType::kUndefined;
  std::optional<Scalar> number_;
};
using Vals = std::vector<Val>;

Val Constant(Scalar value, DataType dtype, int lanes = 1);
Val Iota(DataType dtype, int lanes);
Val Splat(const Val& x, int lanes);  // A vector is returned as it is.

// Integer division truncates. Comparisons are false for NaN.
Val operator+(const Val& a, const Val& b);
Val operator-(const Val& a, const Val& b);
Val operator*(const Val& a, const Val& b);
Val operator/(const Val& a, const Val& b);
Val operator%(const Val& a, const Val& b);
Val operator&(const Val& a, const Val& b);
Val operator|(const Val& a, const Val& b);
Val operator^(const Val& a, const Val& b);
Val operator<<(const Val& a, const Val& b);
Val operator>>(const Val& a, const Val& b);
Val operator<(const Val& a, const Val& b);
Val operator<=(const Val& a, const Val& b);
inline Val operator>(const Val& a, const Val& b) { return b < a; }
inline Val operator>=(const Val& a, const Val& b) { return b <= a; }
Val operator-(const Val& a);
Val operator~(const Val& a);
Val Equal(const Val& a, const Val& b);
// `0 <= index < extent`, where `extent` is not negative.
Val InRange(const Val& index, const Val& extent);
// The quotient of two integers that are not negative.
Val Quotient(const Val& a, const Val& b);
Val Select(const Val& condition, const Val& a, const Val& b);
// Each is one instruction, and gives `b` if either is NaN.
inline Val Min(const Val& a, const Val& b) { return Select(a < b, a, b); }
inline Val Max(const Val& a, const Val& b) { return Select(a > b, a, b); }
// `a * b + c`, rounded once where the target can.
Val Fma(const Val& a, const Val& b, const Val& c);
// `a + b`, rounded once if `a` is a product.
Val AddToProduct(const Val& a, const Val& b);
// Makes `result`, a sum to which `a * b` has just been added, stay in that sum's register. Left
// alone, the back end overwrites a factor that dies here, and a loop that fills the register file
// then copies and spills its sums. For x86 only.
Val InPlace(const Val& result, const Val& a, const Val& b);
// An LLVM intrinsic on one float, such as "sqrt".
Val Intrinsic(std::string_view name, const Val& x);
// One whose types are fixed, as a target's own are.
Val Intrinsic(std::string_view name, const Vals& operands, DataType result);

// As in C++: a float must be within the range of an integer that it is converted to.
Val Convert(const Val& x, DataType dtype);
// The same bits; a vector's lanes may change in number.
Val Reinterpret(const Val& x, DataType dtype);
// Lanes of `a` followed by `b`, if given. One index gives a scalar.
Val Shuffle(const Val& a, const Val& b, std::span<const int> indices);
Val AnyLane(const Val& mask);

// The lanes of a vector that are in use. The rest are neither read nor written, and load as zeros.
struct Lanes {
  int count = 1;
  Val mask;  // Absent if all are.
};

class Ptr {
 public:
  Ptr() = default;
  Ptr(llvm::Value* value, DataType dtype) : value_(value), dtype_(dtype) {}
  static Ptr FromAddress(const Val& address, DataType dtype);

  Val address() const;
  Ptr operator+(const Val& elements) const;
  Ptr As(DataType dtype) const { return {value_, dtype}; }

  Val Load(const Lanes& lanes = {}) const;
  void Store(const Val& x, const Lanes& lanes = {}) const;
  Val Gather(const Val& offsets, const Lanes& lanes) const;
  void Scatter(const Val& x, const Val& offsets, const Lanes& lanes) const;
  // Into L2. The address need not be valid.
  void Prefetch() const;

  friend Ptr Select(const Val& condition, const Ptr& a, const Ptr& b);

 private:
  llvm::Value* value_ = nullptr;
  DataType dtype_ = DataType::kUndefined;
};

// Memory in the function's frame, and a read-only array of one float.
Ptr Local(DataType dtype, int64_t elements);
Ptr Filled(float value, int64_t elements);

// `body` changes `state` for the next round; afterwards `state` holds the final values.
void While(Vals& state, FunctionRef<Val()> condition, FunctionRef<void()> body);
// Over [begin, end). A loop that is known to run once is not a loop.
void For(const Val& begin, const Val& end, int64_t step, Vals& state,
         FunctionRef<void(const Val&)> body);
void For(const Val& begin, const Val& end, int64_t step, FunctionRef<void(const Val&)> body);
void If(const Val& condition, FunctionRef<void()> body);
void IfElse(const Val& condition, FunctionRef<void()> yes, FunctionRef<void()> no);

// What `make` gave for the same key, if that is in scope; else what it gives now.
Val Memoized(const std::vector<intptr_t>& key, FunctionRef<Val()> make);

// A StageFunction under construction. It is the thread's current one while it lives.
class Function {
 public:
  explicit Function(const Target& target);
  ~Function();
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;

  // The first two parameters are pointers, and the others integers.
  Ptr PointerParameter(int index, DataType dtype) const;
  Val Parameter(int index) const;
  void Return(const Val& status) const;

  llvm::Module& module() const;
  llvm::IRBuilderBase& builder() const;
  std::string Text() const;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace pir::cinn
