#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/shape_pattern.h"

namespace pir {

// An IrTracer that also emits the ops which define symbols and check guards.
class SymbolTracer : public IrTracer {
 public:
  explicit SymbolTracer(Builder& builder) : IrTracer(builder), scopes_(1) {}

  // While it lives, new ops go to `block`. What is learnt there is forgotten afterwards.
  class Scope {
   public:
    Scope(SymbolTracer& tracer, Block& block);
    ~Scope() { tracer_.scopes_.pop_back(); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    SymbolTracer& tracer_;
    InsertionGuard restore_;
  };

  Dim NewSymbol(Symbol::Kind kind) override;
  Shape Read(const Var& x) override;
  void Assume(const Guard& guard) override;

  // `value`, checked against `meta` at run time. Symbols that nothing has defined yet take their
  // values from it.
  Var Bind(const Meta& meta, Value value);
  // `value`, checked against `pattern` unless it already has been on the way here.
  Var Expect(const ShapePattern& pattern, Value value);
  // A ranked pattern, with a new symbol for each extent that varies.
  Meta Instantiate(const ShapePattern& pattern);
  // Whether all its symbols are defined where ops are being added.
  bool IsInScope(const Dim& dim) const;
  // The pattern without the extents that are not.
  ShapePattern InScope(ShapePattern pattern) const;

  // Adds an op without decomposing it. Its results are those of the decomposition.
  VarLists RecordWhole(const OpRecord& op, const Arguments& arguments);

  using IrTracer::Materialize;
  using IrTracer::set_source;

 protected:
  Var Define(const Meta& meta, Value result) override;
  VarLists Record(const OpRecord& op, const Arguments& arguments,
                  const MetaLists& results) override;

 private:
  struct Facts {
    std::unordered_set<int> symbols;
    std::unordered_set<Dim> zero;
    std::unordered_set<Dim> nonnegative;
    std::unordered_map<Var, Shape> elements;
    std::unordered_map<Value, Var> checked;
  };

  std::vector<Facts> scopes_;
  // What each list of sizes was joined from. One size that is data leaves the others known.
  std::unordered_map<Var, Vars> pieces_;
  int next_symbol_ = 0;
  bool dry_run_ = false;
};

}  // namespace pir
