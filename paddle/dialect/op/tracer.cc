#include "paddle/dialect/op/tracer.h"

#include <algorithm>
#include <utility>

#include "paddle/dialect/nd/nd.h"

namespace pir {
namespace {

thread_local Tracer* current_tracer = nullptr;

struct IsConstant {
  bool operator()(const Var& x) const { return !x || x.is_constant(); }
  bool operator()(const Vars& xs) const { return std::ranges::all_of(xs, *this); }
  bool operator()(const Dim& dim) const { return dim.is_constant(); }
  bool operator()(const Shape& dims) const { return IsStatic(dims); }
  bool operator()(const auto& /*attribute*/) const { return true; }
};

Shape ElementsOfAll(const Vars& xs) {
  Shape all;
  for (const Var& x : xs) {
    // In a list of several, each tensor is one size, even if only the run can tell.
    const bool is_open = xs.size() > 1 && !x.numel().is_constant();
    std::ranges::move(Elements(is_open ? nd::Reshape(x, {}) : x), std::back_inserter(all));
  }
  return all;
}

Var OneElement(const ArgRecord& arg, const Vars& operand) {
  PIR_REQUIRE(operand.size() == 1, arg.name, " must be one tensor");
  RequireEqual(operand[0].numel(), 1, arg.name, " must have one element, but is ", operand[0]);
  return IsStatic(operand[0].shape()) ? operand[0] : nd::Reshape(operand[0], {});
}

Argument FromOperand(const ArgRecord& arg, const Vars& operand) {
  const bool absent = operand.size() == 1 && !operand[0];
  PIR_REQUIRE(!absent || arg.optional, "the operand ", arg.name, " is absent");
  switch (arg.kind) {
    case ArgKind::kTensor:
      PIR_REQUIRE(operand.size() == 1, arg.name, " must be one tensor");
      return operand[0];
    case ArgKind::kScalar:
      return OneElement(arg, operand);
    case ArgKind::kInt:
      return Elements(OneElement(arg, operand))[0].value();
    case ArgKind::kDim:
      return Elements(OneElement(arg, operand))[0];
    case ArgKind::kFloat:
      return OneElement(arg, operand).tensor().At(0).ToDouble();
    case ArgKind::kInts:
      return ToInts(ElementsOfAll(operand));
    case ArgKind::kDims:
      return ElementsOfAll(operand);
    default:
      return absent ? Vars() : operand;
  }
}

}  // namespace

DataType OpRecord::KernelDataType(const Arguments& arguments) const {
  if (data_type_arg < 0) return DataType::kUndefined;
  const Argument& argument = arguments[data_type_arg];
  if (const auto* dtype = std::get_if<DataType>(&argument)) return *dtype;
  if (const auto* x = std::get_if<Var>(&argument)) return *x ? x->dtype() : DataType::kUndefined;
  const Vars& xs = std::get<Vars>(argument);
  return xs.empty() ? DataType::kUndefined : xs[0].dtype();
}

Tracer::Tracer() : previous_(std::exchange(current_tracer, this)) {}

Tracer::~Tracer() { current_tracer = previous_; }

Tracer& Tracer::Current() {
  if (current_tracer == nullptr) {
    thread_local Tracer plain;
    current_tracer = &plain;
  }
  return *current_tracer;
}

VarLists Tracer::Apply(const OpRecord& op, const Arguments& arguments) {
  const DataType dtype = op.KernelDataType(arguments);
  PIR_REQUIRE(dtype == DataType::kUndefined || Contains(op.dtypes, dtype), op.short_name(),
              " is not defined for ", dtype);
  if (op.decompose != nullptr) return op.decompose(arguments);

  const MetaLists metas = op.infer_meta(arguments);
  if (AllConstant(arguments) && ShouldFold(op, arguments, metas)) {
    return RunKernel(op, arguments, metas);
  }
  if (op.elements != nullptr) {
    const Meta& meta = metas[0][0];
    const bool holds_sizes = meta.dtype == DataType::kInt32 || meta.dtype == DataType::kInt64 ||
                             Contains(DataTypeSet::kWideFloat, meta.dtype);
    if (holds_sizes && IsStatic(meta.shape) &&
        Product(meta.shape).value() <= Var::kMaxKnownElements) {
      if (auto elements = op.elements(op, arguments, meta)) return {{Var(meta, *elements)}};
    }
  }
  return Record(op, arguments, metas);
}

Dim Tracer::NewSymbol(Symbol::Kind kind) {
  symbols_ %=
      INT32_MAX;  // Nothing evaluates these, and the plain tracer lives as long as a thread.
  return Dim(Symbol{symbols_++, kind});
}

Shape Tracer::Read(const Var& x) {
  const int64_t count = x.numel().value();
  if (count > Var::kMaxKnownElements) Throw<NotStatic>(x, " is too long to be a list of sizes");
  Shape symbols(count);
  std::ranges::generate(symbols, [&] { return NewSymbol(Symbol::Kind::kInteger); });
  return symbols;
}

VarLists Tracer::Record(const OpRecord& /*op*/, const Arguments& /*arguments*/,
                        const MetaLists& results) {
  VarLists vars;
  for (const auto& metas : results) {
    Vars& list = vars.emplace_back();
    for (const Meta& meta : metas) list.emplace_back(meta);
  }
  return vars;
}

bool AllConstant(const Arguments& arguments) {
  return std::ranges::all_of(arguments,
                             [](const Argument& a) { return std::visit(IsConstant(), a); });
}

VarLists RunKernel(const OpRecord& op, const Arguments& arguments, const MetaLists& metas,
                   const Tensor& reuse) {
  std::vector<Tensors> results(metas.size());
  for (size_t i = 0; i < metas.size(); ++i) {
    for (const Meta& meta : metas[i]) {
      Tensor& result = results[i].emplace_back();
      const bool is_view = i == 0 && op.view_arg >= 0;
      if (is_view || meta.dtype == DataType::kUndefined || !IsStatic(meta.shape)) continue;
      Ints shape = ToInts(meta.shape);
      const bool reusable = i == 0 && reuse.dtype() == meta.dtype && reuse.shape() == shape;
      result = reusable ? reuse : Tensor::Empty(meta.dtype, std::move(shape));
    }
  }
  op.kernel(arguments, results);
  VarLists vars(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    for (Tensor& result : results[i]) vars[i].emplace_back(std::move(result));
  }
  return vars;
}

Arguments BindOperands(const OpRecord& op, Arguments attributes, std::span<const Vars> operands) {
  size_t next = 0;
  for (size_t i = 0; i < op.args.size(); ++i) {
    const ArgRecord& arg = op.args[i];
    if (arg.kind == ArgKind::kTensorPack) {
      Vars pack;
      while (next < operands.size()) pack.push_back(operands[next++].at(0));
      attributes[i] = std::move(pack);
    } else if (arg.is_operand()) {
      PIR_REQUIRE(next < operands.size(), "the operand ", arg.name, " is missing");
      attributes[i] = FromOperand(arg, operands[next++]);
    }
  }
  return attributes;
}

Shape Elements(const Var& x) {
  if (!x.is_constant()) {
    std::optional<Shape> known = x.known_elements();
    return known ? *std::move(known) : Tracer::Current().Read(x);
  }
  Shape elements;
  for (int64_t i = 0; i < x.tensor().numel(); ++i) elements.push_back(ToInteger(x.tensor().At(i)));
  return elements;
}

}  // namespace pir
