#include "paddle/transforms/symbol_tracer.h"

#include <algorithm>

#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/symbol_ops.h"

namespace pir {
namespace {

bool IsListOfSizes(const Var& x) {
  return x.rank() == 1 && IsInteger(x.dtype()) && IsStatic(x.shape()) &&
         x.numel().value() <= Var::kMaxKnownElements;
}

}  // namespace

SymbolTracer::Scope::Scope(SymbolTracer& tracer, Block& block)
    : tracer_(tracer), restore_(tracer.builder()) {
  tracer.scopes_.emplace_back();
  tracer.builder().SetInsertionPointToBlockEnd(&block);
}

Dim SymbolTracer::NewSymbol(Symbol::Kind kind) { return Dim(Symbol{next_symbol_++, kind}); }

Shape SymbolTracer::Read(const Var& x) {
  for (const Facts& facts : scopes_) {
    if (auto known = facts.elements.find(x); known != facts.elements.end()) return known->second;
  }
  if (auto joined = pieces_.find(x); joined != pieces_.end()) {
    Shape elements;
    for (const Var& piece : joined->second)
      std::ranges::move(Elements(piece), std::back_inserter(elements));
    return elements;
  }
  if (!x.value()) Throw<NotStatic>("the values of ", x, " are known only at run time");
  Shape symbols = Tracer::Read(x);
  builder().Build<prim::ReadOp>(x.value(), symbols);
  for (const Dim& symbol : symbols) scopes_.back().symbols.insert(symbol.symbol().value().id);
  return scopes_.back().elements[x] = symbols;
}

void SymbolTracer::Assume(const Guard& guard) {
  const auto known = guard.is_equality ? &Facts::zero : &Facts::nonnegative;
  const auto has = [&](const Facts& facts) { return (facts.*known).contains(guard.value); };
  if (std::ranges::any_of(scopes_, has)) return;
  if (!IsInScope(guard.value)) Throw<NotStatic>(guard.value, " is known only at run time");
  (scopes_.back().*known).insert(guard.value);
  builder().Build<prim::GuardOp>(guard);
}

Var SymbolTracer::Bind(const Meta& meta, Value value) {
  Meta bound = meta;
  Shape defined;
  for (Dim& dim : bound.shape) {
    if (IsInScope(dim)) continue;
    if (!dim.symbol()) dim = NewSymbol(Symbol::Kind::kCount);
    scopes_.back().symbols.insert(dim.symbol().value().id);
    defined.push_back(dim);
  }
  return Var(bound, builder().Build<prim::BindOp>(value, bound, defined).out());
}

Var SymbolTracer::Expect(const ShapePattern& pattern, Value value) {
  for (const Facts& facts : scopes_) {
    if (auto known = facts.checked.find(value); known != facts.checked.end()) return known->second;
  }
  return scopes_.back().checked[value] = Bind(Instantiate(pattern), value);
}

Meta SymbolTracer::Instantiate(const ShapePattern& pattern) {
  Meta meta{pattern.dtype, {}};
  for (const std::optional<Dim>& extent : pattern.extents) {
    meta.shape.push_back(extent ? *extent : NewSymbol(Symbol::Kind::kCount));
  }
  return meta;
}

ShapePattern SymbolTracer::InScope(ShapePattern pattern) const {
  for (std::optional<Dim>& extent : pattern.extents) {
    if (extent && !IsInScope(*extent)) extent.reset();
  }
  return pattern;
}

bool SymbolTracer::IsInScope(const Dim& dim) const {
  std::vector<Symbol> symbols;
  dim.CollectSymbols(symbols);
  return std::ranges::all_of(symbols, [&](const Symbol& symbol) {
    return std::ranges::any_of(scopes_,
                               [&](const Facts& f) { return f.symbols.contains(symbol.id); });
  });
}

VarLists SymbolTracer::RecordWhole(const OpRecord& op, const Arguments& arguments) {
  VarLists results;
  dry_run_ = true;
  try {
    results = Apply(op, arguments);
  } catch (...) {
    dry_run_ = false;
    throw;
  }
  dry_run_ = false;

  MetaLists metas;
  bool all_known = true;
  for (const Vars& list : results) {
    metas.emplace_back();
    for (const Var& x : list) {
      metas.back().push_back(x ? x.meta() : Meta());
      all_known = all_known && (!x || x.is_constant() || x.known_elements());
    }
  }
  return all_known ? results : Record(op, arguments, metas);
}

Var SymbolTracer::Define(const Meta& meta, Value result) {
  const bool known = std::ranges::all_of(meta.shape, [&](const Dim& d) { return IsInScope(d); });
  return known ? Var(meta, result) : Bind(meta, result);
}

VarLists SymbolTracer::Record(const OpRecord& op, const Arguments& arguments,
                              const MetaLists& results) {
  // NOLINTNEXTLINE(bugprone-parent-virtual-call): a dry run passes Metas on and adds no op.
  if (dry_run_) return Tracer::Record(op, arguments, results);
  VarLists vars = IrTracer::Record(op, arguments, results);
  if (&op == &prim::ConcatOp::record() && IsListOfSizes(vars[0][0])) {
    Vars pieces = std::get<Vars>(arguments[0]);
    std::erase_if(pieces, [](const Var& x) { return x.numel() == 0; });
    // Each piece is shorter than the whole, which bounds the recursion of Read.
    if (pieces.size() > 1) pieces_[vars[0][0]] = std::move(pieces);
  }
  return vars;
}

}  // namespace pir
