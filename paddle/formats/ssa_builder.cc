#include "paddle/formats/ssa_builder.h"

#include <array>
#include <set>
#include <utility>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/formats/limits.h"
#include "paddle/ir/control_flow_op.h"

namespace pir {
namespace {

bool IsArray(Type type) { return type.isa<DenseTensorArrayType>(); }

// A type that covers both, with the dtype of the first.
Type Join(Type a, Type b) {
  if (a == b || IsArray(a)) return a;
  const auto x = a.dyn_cast<DenseTensorType>();
  const auto y = b.dyn_cast<DenseTensorType>();
  if (!x || !y || x.rank() != y.rank()) {
    return UnrankedTensorType::get(a.ir_context(), ToIrType(a.ir_context(), DataTypeOf(a)));
  }
  Ints dims = x.dims();
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] != y.dims()[i]) dims[i] = kDynamicDim;
  }
  return x.WithDims(dims);
}

}  // namespace

struct SsaBuilder::Scope {
  Scope* parent = nullptr;
  int id = 0;
  int depth = 0;
  bool is_loop = false;
  std::unique_ptr<Region> region;  // Owns `block` until there is an op to take it.
  Block* block = nullptr;
  std::map<SsaVariable, Value> written;  // Outer variables, as they are now.
  // In a loop: a stand-in for each outer variable that was read before it was written. Only the
  // end of the body shows whether it is carried.
  std::map<SsaVariable, Value> on_entry;
  std::unique_ptr<OpenIf> open_if;
};

// An `if` whose branches may still grow. Its op is made when a result is needed.
struct SsaBuilder::OpenIf {
  Value condition;
  std::array<std::unique_ptr<Scope>, 2> branches;
};

SsaBuilder::SsaBuilder(IrContext* context, Block* block)
    : context_(context), root_(new Scope{.block = block}), scope_(root_.get()) {}

SsaBuilder::~SsaBuilder() = default;

Builder SsaBuilder::builder() const { return Builder(context_, scope_->block); }

SsaVariable SsaBuilder::Declare(std::string name, Type type) {
  slots_.push_back({std::move(name), type, scope_->id});
  return static_cast<SsaVariable>(slots_.size() - 1);
}

void SsaBuilder::Write(SsaVariable variable, Value value) { Bind(*scope_, variable, value); }

Value SsaBuilder::Read(SsaVariable variable) {
  const Value value = Find(*scope_, variable);
  if (value) return value;
  return IsArray(declared_type(variable)) ? ReadOrZero(variable) : Undefined(variable);
}

Value SsaBuilder::ReadOrZero(SsaVariable variable) {
  const Value value = Find(*scope_, variable);
  return value ? value : Placeholder(scope_->block, TypeOrGuess(variable));
}

void SsaBuilder::If(Value condition, Body then_body, Body else_body) {
  if (scope_->open_if && scope_->open_if->condition != condition) CloseIf(*scope_);
  std::unique_ptr<OpenIf> open = std::move(scope_->open_if);
  if (!open) open.reset(new OpenIf{condition, {NewScope(false), NewScope(false)}});
  Enter(*open->branches[0], then_body);
  Enter(*open->branches[1], else_body);
  scope_->open_if = std::move(open);
}

void SsaBuilder::While(SsaVariable condition, Body body) {
  const Value first_condition = Read(condition);
  const std::unique_ptr<Scope> loop = NewScope(true);
  std::vector<Value> yielded;
  Enter(*loop, [&] {
    body();
    yielded.push_back(Read(condition));
  });

  std::vector<Value> operands = {first_condition};
  std::vector<SsaVariable> carried;
  for (const auto& [variable, last] : loop->written) {
    const auto entry = loop->on_entry.find(variable);
    if (entry != loop->on_entry.end() && entry->second == last) continue;
    carried.push_back(variable);
    yielded.push_back(last);
    operands.push_back(OrPlaceholder(Find(*scope_, variable), scope_->block, last.type()));
    loop->block->AddArg(Join(last.type(), operands.back().type()));
  }
  Builder(context_, loop->block).Build<YieldOp>(yielded);
  for (size_t i = 0; i < carried.size(); ++i) {
    if (const auto entry = loop->on_entry.extract(carried[i])) {
      entry.mapped().ReplaceAllUsesWith(loop->block->arg(i));
    }
  }
  for (const auto& [variable, stand_in] : loop->on_entry)
    stand_in.ReplaceAllUsesWith(Read(variable));

  Operation* op =
      builder().Create(pd::WhileOp::name(), operands, {}, TypesOf(loop->block->args()), 1);
  op->region(0).TakeBody(std::move(*loop->region));
  for (size_t i = 0; i < carried.size(); ++i) Write(carried[i], op->result(i));
}

void SsaBuilder::Finish() { CloseIf(*root_); }

void SsaBuilder::RequireAllDefined() const {
  for (const auto& [variable, stand_in] : undefined_) {
    PIR_REQUIRE(stand_in.use_empty(), stand_in.first_use().owner()->name(), " reads ",
                name(variable), ", which no op computes in inference");
  }
}

std::unique_ptr<SsaBuilder::Scope> SsaBuilder::NewScope(bool is_loop) {
  PIR_REQUIRE(scope_->depth < kMaxControlFlowDepth, "control flow is nested more than ",
              kMaxControlFlowDepth, " deep");
  std::unique_ptr<Scope> scope(
      new Scope{scope_, num_scopes_++, scope_->depth + 1, is_loop, std::make_unique<Region>()});
  scope->block = &scope->region->emplace_back();
  return scope;
}

void SsaBuilder::Enter(Scope& scope, Body body) {
  scope_ = &scope;
  body();
  CloseIf(scope);
  scope_ = scope.parent;
}

Value SsaBuilder::Find(Scope& scope, SsaVariable variable) {
  CloseIfThatWrites(scope, variable);
  if (slot(variable).scope_id == scope.id) return slot(variable).value;
  if (const auto found = scope.written.find(variable); found != scope.written.end()) {
    return found->second;
  }
  PIR_REQUIRE(scope.parent != nullptr, name(variable), " is used outside its block");
  if (!scope.is_loop) return Find(*scope.parent, variable);
  Value& stand_in = scope.on_entry[variable];
  if (!stand_in) {
    const Value initial = Find(*scope.parent, variable);
    stand_in = stand_ins_.AddArg(initial ? initial.type() : TypeOrGuess(variable));
  }
  return stand_in;
}

void SsaBuilder::Bind(Scope& scope, SsaVariable variable, Value value) {
  CloseIfThatWrites(scope, variable);
  if (slot(variable).scope_id == scope.id) {
    slot(variable).value = value;
    return;
  }
  PIR_REQUIRE(scope.parent != nullptr, name(variable), " is used outside its block");
  PIR_REQUIRE(value && !value.type().isa<VectorType>(), "control flow cannot pass on ",
              name(variable), ", which is neither a tensor nor an array");
  scope.written[variable] = value;
}

void SsaBuilder::CloseIfThatWrites(Scope& scope, SsaVariable variable) {
  if (!scope.open_if) return;
  const auto& [first, second] = scope.open_if->branches;
  if (first->written.contains(variable) || second->written.contains(variable)) CloseIf(scope);
}

void SsaBuilder::CloseIf(Scope& scope) {
  const std::unique_ptr<OpenIf> open = std::move(scope.open_if);
  if (!open) return;
  std::set<SsaVariable> variables;
  for (const auto& branch : open->branches) {
    for (const auto& item : branch->written) variables.insert(item.first);
  }

  std::array<std::vector<Value>, 2> yielded;
  std::vector<Type> types;
  for (const SsaVariable variable : variables) {
    std::array<Value, 2> values = {Find(*open->branches[0], variable),
                                   Find(*open->branches[1], variable)};
    // Exporters fill a variable that one branch leaves undefined with a dummy of any type.
    const DataType dtype = DataTypeOf(declared_type(variable));
    const auto is_real = [&](Value value) {
      return value && (IsArray(value.type()) || DataTypeOf(value.type()) == dtype);
    };
    const size_t real = !values[0] || (!is_real(values[0]) && is_real(values[1])) ? 1 : 0;
    const size_t other = 1 - real;
    values[other] = OrPlaceholder(values[other], open->branches[other]->block, values[real].type());
    types.push_back(Join(values[real].type(), values[other].type()));
    for (size_t i = 0; i < 2; ++i) yielded[i].push_back(values[i]);
  }

  Operation* op =
      Builder(context_, scope.block).Create(pd::IfOp::name(), {open->condition}, {}, types, 2);
  for (size_t i = 0; i < 2; ++i) {
    Builder(context_, open->branches[i]->block).Build<YieldOp>(yielded[i]);
    op->region(i).TakeBody(std::move(*open->branches[i]->region));
  }
  size_t index = 0;
  for (const SsaVariable variable : variables) Bind(scope, variable, op->result(index++));
}

Type SsaBuilder::TypeOrGuess(SsaVariable variable) const {
  const Type type = declared_type(variable);
  return type ? type : UnrankedTensorType::get(context_, Float32Type::get(context_));
}

Value SsaBuilder::Undefined(SsaVariable variable) {
  return undefined_.emplace_back(variable, stand_ins_.AddArg(TypeOrGuess(variable))).second;
}

// An empty array, or a zero of the type's dtype and rank.
Value SsaBuilder::Placeholder(Block* block, Type type) {
  Builder builder(context_, block);
  const DataType dtype = DataTypeOf(type);
  AttributeMap attributes = {{"dtype", DataTypeAttribute::get(context_, dtype)}};
  if (IsArray(type)) return builder.Create("pd_op.create_array", {}, attributes, {type})->result(0);
  const auto dense = type.dyn_cast<DenseTensorType>();
  const Ints ones(dense ? dense.rank() : 0, 1);
  attributes["shape"] = ToAttribute(context_, ones);
  attributes["value"] = builder.int64_attr(0);
  return builder.Create("pd_op.full", {}, attributes, {builder.tensor_type(dtype, ones)})
      ->result(0);
}

// `value`, unless it is absent, or of another kind than `like`.
Value SsaBuilder::OrPlaceholder(Value value, Block* block, Type like) {
  const bool fits =
      value && !value.type().isa<VectorType>() && IsArray(value.type()) == IsArray(like);
  return fits ? value : Placeholder(block, like);
}

}  // namespace pir
