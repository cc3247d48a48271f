// An op's YAML record, as the generator compiles it. docs/adding-an-op.md describes the fields.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "paddle/dialect/op/var.h"
#include "paddle/kernels/scalar_op.h"

namespace pir {

using Floats = std::vector<double>;
using Scalars = std::vector<Scalar>;

// One argument of an op's function: a tensor, a list of them, or an attribute.
using Argument = std::variant<Var, Vars, bool, int64_t, double, std::string, DataType, ScalarOp,
                              Scalar, Dim, Ints, Floats, Scalars, Shape>;
using Arguments = std::vector<Argument>;

// One list for each result or operand. A plain tensor is a list of one, which may be absent.
using VarLists = std::vector<Vars>;
using MetaLists = std::vector<std::vector<Meta>>;

enum class ArgKind : uint8_t {
  kTensor,
  kTensorList,   // One operand of type `vec`.
  kTensorArray,  // One operand that is a growable list.
  kTensorPack,   // All the operands, as many as there are.
  kBool,
  kInt,
  kFloat,
  kStr,
  kDataType,
  kScalarOp,
  kScalar,
  kDim,
  kInts,
  kFloats,
  kScalars,
  kDims,
};

constexpr bool IsTensorKind(ArgKind kind) { return kind <= ArgKind::kTensorPack; }

struct ArgRecord {
  std::string_view name;
  ArgKind kind;
  bool is_mutable = false;  // An attribute that the IR holds as an operand.
  bool optional = false;    // A tensor or list that may be absent.
  bool promoted = false;    // Cast to the common dtype of all promoted operands.
  Argument (*default_value)() = nullptr;

  bool is_operand() const { return is_mutable || IsTensorKind(kind); }
};

struct ResultRecord {
  std::string_view name;
  ArgKind kind;
};

struct OpRecord {
  std::string_view name;  // Such as "pd_op.scale".
  // The operands of the op are those for which is_operand() holds, in this order.
  std::vector<ArgRecord> args;
  std::vector<ResultRecord> results;

  // The argument whose dtype selects the kernel, or -1; and the dtypes that have one.
  int data_type_arg = -1;
  DataTypeSet dtypes = DataTypeSet::kAny;
  // The argument whose buffer the first result shares, or -1.
  int view_arg = -1;
  // The argument whose buffer the kernel can work in, given it as its first result, or -1.
  int inplace_arg = -1;

  // An op has either a decomposition...
  VarLists (*decompose)(const Arguments&) = nullptr;
  // ...or InferMeta and a kernel. A result whose shape InferMeta knows arrives allocated.
  MetaLists (*infer_meta)(const Arguments&) = nullptr;
  void (*kernel)(const Arguments&, std::span<Tensors> results) = nullptr;
  // For a primitive of shape arithmetic: the result's elements, if they are dim expressions.
  std::optional<Shape> (*elements)(const OpRecord&, const Arguments&, const Meta&) = nullptr;

  // The name without its dialect.
  std::string_view short_name() const { return name.substr(name.find('.') + 1); }
  // The dtype that selects the kernel; undefined if there is no argument to say.
  DataType KernelDataType(const Arguments& arguments) const;
};

}  // namespace pir
