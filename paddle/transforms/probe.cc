#include "paddle/transforms/probe.h"

#include <algorithm>
#include <numeric>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/type_tracer.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"

namespace pir {
namespace {

// For each trial. They are larger than any window, and have many divisors.
constexpr int64_t kSampleExtents[] = {192, 384};

// Its symbols are distinct from those of the tracer that it interrupts.
class Prober : public TypeTracer {
 public:
  explicit Prober(Tracer& outer) : outer_(outer) {}
  Dim NewSymbol(Symbol::Kind kind) override { return outer_.NewSymbol(kind); }

 private:
  Tracer& outer_;
};

std::vector<ShapePattern> Probe(const Operation& op,
                                FunctionRef<Vars(size_t index, int trial)> operand) {
  const OpRecord& record = *RecordOf(&op);
  std::vector<ShapePattern> patterns(op.num_results(), ShapePattern::Vacant());
  Prober prober(Tracer::Current());
  try {
    for (const int trial : {0, 1}) {
      VarLists operands;
      for (size_t i = 0; i < op.num_operands(); ++i) operands.push_back(operand(i, trial));
      const VarLists results = prober.Apply(
          record, BindOperands(record, ReadAttributes(record, op.attributes()), operands));
      for (size_t i = 0; i < patterns.size(); ++i) {
        if (record.results[i].kind == ArgKind::kTensorList) patterns[i] = {};
        for (const Var& x : results[i]) patterns[i] = Meet(patterns[i], ShapePattern::Of(x));
      }
    }
  } catch (const InternalError&) {
    throw;
  } catch (const Error&) {
    return std::vector<ShapePattern>(op.num_results());
  }
  return patterns;
}

// Where nothing is known, the trials differ in rank, and so does whatever depends on it.
Var SampleOf(const ShapePattern& pattern, int trial) {
  if (!pattern.is_ranked()) return Var(Meta{DataType::kFloat32, Shape(trial + 1, 2)});
  Meta meta{pattern.dtype, {}};
  for (const auto& extent : pattern.extents)
    meta.shape.push_back(extent ? *extent : UnknownExtent());
  return Var(meta);
}

Shape WithNumbers(const Shape& dims, int trial) {
  std::vector<Symbol> symbols;
  for (const Dim& dim : dims) dim.CollectSymbols(symbols);
  const int count = symbols.empty() ? 0 : std::ranges::max(symbols).id + 1;
  return ToShape(Evaluate(dims, Ints(count, kSampleExtents[trial])));
}

Var WithNumbers(const Var& x, const ArgRecord& arg, int trial) {
  if (!x || x.is_constant()) return x;
  const Meta meta{x.dtype(), WithNumbers(x.shape(), trial)};
  if (const auto elements = x.known_elements()) return Var(meta, WithNumbers(*elements, trial));
  const int64_t count = Product(meta.shape).value();
  if (!arg.is_mutable || count < 0 || count > Var::kMaxKnownElements) return Var(meta);
  // Plain integers are mostly axes, which must be distinct. Anything else may be a size.
  Ints values(count, trial + 1);
  if (arg.kind == ArgKind::kInt || arg.kind == ArgKind::kInts) {
    std::iota(values.begin(), values.end(), 0);
  }
  return Var(meta, ToShape(values));
}

}  // namespace

bool IsArrayOp(const OpRecord& record) {
  return std::ranges::count(record.args, ArgKind::kTensorArray, &ArgRecord::kind) > 0 ||
         std::ranges::count(record.results, ArgKind::kTensorArray, &ResultRecord::kind) > 0;
}

std::vector<ShapePattern> ProbeArrayOp(const Operation& op,
                                       std::span<const ShapePattern> operands) {
  return Probe(op, [&](size_t index, int trial) -> Vars {
    const ArgRecord& arg = ArgOfOperand(*RecordOf(&op), index);
    const ShapePattern& pattern = operands[index];
    if (arg.is_mutable) {
      // The first position is 0, and a second makes a range of one item.
      const bool is_second = index > 0 && ArgOfOperand(*RecordOf(&op), index - 1).is_mutable;
      return {Var(Meta{DataType::kInt64, {}}, Shape{is_second ? 1 : 0})};
    }
    if (arg.kind != ArgKind::kTensorArray) return {SampleOf(pattern, trial)};
    Vars items(pattern.is_vacant() ? 0 : trial + 2);
    std::ranges::generate(items, [&] { return SampleOf(pattern, trial); });
    return items;
  });
}

std::vector<ShapePattern> ProbeWithNumbers(const Operation& op, const VarLists& operands) {
  std::vector<ShapePattern> patterns = Probe(op, [&](size_t index, int trial) {
    Vars xs = operands[index];
    for (Var& x : xs) x = WithNumbers(x, ArgOfOperand(*RecordOf(&op), index), trial);
    return xs;
  });
  // The trials may agree by chance, so the file has to agree with them too.
  for (size_t i = 0; i < patterns.size(); ++i) {
    const Type type = op.result_type(i);
    const bool is_declared = type && type.isa<DenseTensorType>();
    if (is_declared) patterns[i] = Meet(patterns[i], ShapePattern::Of(Var(MetaOf(type))));
    if (!is_declared) std::ranges::fill(patterns[i].extents, std::nullopt);
  }
  return patterns;
}

}  // namespace pir
