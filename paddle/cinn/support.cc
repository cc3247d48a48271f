#include "paddle/cinn/support.h"

#include <algorithm>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/type_tracer.h"
#include "paddle/dialect/prim/prim_ops.h"

namespace pir::cinn {
namespace {

// A stencil is unrolled across its window.
constexpr int64_t kMaxWindowWidth = 64;
// Generated code chooses among a list of sizes one by one.
constexpr int64_t kMaxSizes = 16;
// Each part of a concatenation is a stage, on which each of its readers waits.
constexpr size_t kMaxParts = 1024;
// Filters and images beyond this are not real, and would make index arithmetic overflow.
constexpr int64_t kMaxWindowSetting = 1 << 20;

constexpr std::pair<std::string_view, std::string_view> kOpNames[] = {
    {"full", "fill_constant"},       {"sum", "reduce_sum"},      {"max", "reduce_max"},
    {"min", "reduce_min"},           {"prod", "reduce_prod"},    {"add", "elementwise_add"},
    {"multiply", "elementwise_mul"}, {"expand", "broadcast_to"}, {"where", "select"}};

std::string_view ShortName(const Operation& op) {
  return std::string_view(op.name()).substr(op.name().find('.') + 1);
}

template <typename... Ops>
bool IsOneOf(const OpRecord& op) {
  return ((&op == &Ops::record()) || ...);
}

// The type that generated code would compute in.
DataType Computed(DataType dtype, Place place) {
  return place == Place::kGPU && IsHalf(dtype) ? DataType::kFloat32 : dtype;
}

Support CheckTensor(DataType dtype) {
  if (IsHalf(dtype) || IsComplex(dtype)) return {StrCat(dtype, " has no generated code")};
  return {};
}

Support CheckWindow(int64_t width, std::span<const Argument> settings) {
  if (width > kMaxWindowWidth) return {StrCat("a window is over ", kMaxWindowWidth, " wide")};
  const auto is_huge = [](const Dim& d) {
    return d.is_constant() && std::abs(d.value()) > kMaxWindowSetting;
  };
  for (const Argument& setting : settings) {
    const auto* ints = std::get_if<Ints>(&setting);
    if (std::ranges::any_of(ints != nullptr ? ToShape(*ints) : std::get<Shape>(setting), is_huge)) {
      return {"a stride, dilation or padding is too large"};
    }
  }
  return {};
}

Support CheckLayer(const OpRecord& op, const Arguments& arguments, Place place) {
  if (Computed(std::get<Var>(arguments[0]).dtype(), place) != DataType::kFloat32)
    return {StrCat(op.name, " has generated code only for float32")};
  if (IsOneOf<prim::MatmulOp>(op)) return {};
  if (IsOneOf<prim::PoolOp>(op))
    return CheckWindow(std::get<Ints>(arguments[2])[1], std::span(arguments).subspan(2));
  const Var& filter = std::get<Var>(arguments[1]);
  if (!IsStatic(filter.shape()) || filter.numel() == 0)
    return {"the filter is empty, or its shape is not static"};
  return CheckWindow(filter.dim(1).value(), std::span(arguments).subspan(2, 3));
}

Support CheckPrimitive(const OpRecord& op, const Arguments& arguments, const MetaLists& results,
                       Place place) {
  using namespace prim;  // NOLINT(google-build-using-namespace)
  if (!IsOneOf<MapOp, CastOp, DimsOp, IotaOp, BroadcastOp, ReshapeOp, TransposeOp, prim::SliceOp,
               RepeatOp, ConcatOp, GatherOp, ReduceOp, PoolOp, ConvOp, MatmulOp>(op)) {
    return {StrCat(op.name, " is irregular, and has only a plain kernel")};
  }
  for (const DataType dtype : {op.KernelDataType(arguments), results[0][0].dtype}) {
    if (Support support = CheckTensor(Computed(dtype, place)); !support) return support;
  }
  if (IsOneOf<MapOp>(op)) {
    const ScalarOp fn = std::get<ScalarOp>(arguments[1]);
    const DataType operand = std::get<Vars>(arguments[0]).back().dtype();
    if (!CanEmit(fn, Computed(operand, place)))
      return {StrCat(InfoOf(fn).name, " has no generated code for ", operand)};
  }
  if (IsOneOf<DimsOp>(op) &&
      !Interval{1, kMaxSizes}.Contains(std::ssize(std::get<Shape>(arguments[0]))))
    return {"it is a long or empty list of sizes"};
  if (IsOneOf<ConcatOp>(op) && std::get<Vars>(arguments[0]).size() > kMaxParts)
    return {StrCat("it has over ", kMaxParts, " parts")};
  if (IsOneOf<ReduceOp>(op) && std::get<Ints>(arguments[2]).empty()) return {"it folds no axis"};
  return IsOneOf<PoolOp, ConvOp, MatmulOp>(op) ? CheckLayer(op, arguments, place) : Support();
}

// Keeps the first reason against the primitives that an op decomposes into.
class Checker : public TypeTracer {
 public:
  explicit Checker(Place place) : place_(place) {}

  const Support& verdict() const { return verdict_; }

 private:
  VarLists Record(const OpRecord& op, const Arguments& arguments,
                  const MetaLists& results) override {
    if (verdict_) verdict_ = CheckPrimitive(op, arguments, results, place_);
    return Tracer::Record(op, arguments, results);
  }

  Place place_;
  Support verdict_;
};

}  // namespace

bool CanEmit(ScalarOp fn, DataType dtype) {
  using enum ScalarOp;
  if (IsHalf(dtype) || IsComplex(dtype)) return false;
  switch (fn) {
    case kExp:
    case kLog:
    case kTanh:
    case kErf:
      return dtype == DataType::kFloat32;
    case kFloorDiv:
    case kRem:
      return IsInteger(dtype);
    case kNeg:
    case kAbs:
    case kFloor:
    case kCeil:
    case kRound:
    case kTrunc:
    case kSqrt:
    case kNot:
    case kAdd:
    case kSub:
    case kMul:
    case kDiv:
    case kMax:
    case kMin:
    case kAnd:
    case kOr:
    case kXor:
    case kEqual:
    case kLess:
    case kLessEqual:
    case kSelect:
      return true;
    default:
      return false;
  }
}

Support OpFilter::Admits(const Operation& op) const {
  const auto lists = [&](const auto& names) {
    return std::ranges::count(names, ShortName(op)) +
               std::ranges::count(names, CompatibleInfo::OpName(op)) >
           0;
  };
  if (lists(deny)) return {"FLAGS_deny_cinn_ops names it"};
  if (!allow.empty() && !lists(allow)) return {"FLAGS_allow_cinn_ops does not name it"};
  return {};
}

Support CompatibleInfo::IsSupportForCinn(const Operation& op, const OpFilter& filter, Place place) {
  const OpRecord* record = RecordOf(&op);
  if (record == nullptr) return {StrCat(op.name(), " computes nothing by itself")};
  if (Support admitted = filter.Admits(op); !admitted) return admitted;
  Checker checker(place);
  try {
    VarLists operands;
    for (const Value operand : op.operands_source()) operands.push_back(AbstractOperand(operand));
    const Arguments arguments =
        BindOperands(*record, ReadAttributes(*record, op.attributes()), operands);
    if (record->decompose == nullptr)
      return CheckPrimitive(*record, arguments, record->infer_meta(arguments), place);
    checker.Apply(*record, arguments);
  } catch (const Error& error) {
    return {error.what()};
  }
  return checker.verdict();
}

std::string_view CompatibleInfo::OpName(const Operation& op) {
  const auto* renamed =
      std::ranges::find(kOpNames, ShortName(op), [](const auto& row) { return row.first; });
  return renamed != std::end(kOpNames) ? renamed->second : ShortName(op);
}

}  // namespace pir::cinn
