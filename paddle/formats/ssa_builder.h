// Turns code that assigns to variables into SSA form.
//
// Both formats have variables: a legacy op writes to a name, and an in-place op of PIR changes what
// an id means. A variable that the body of an `if` or `while` writes becomes a result of that op:
//
//   x = a                      x1 = if c { yield b } else { yield a }
//   if c: x = b         =>     use(x1)
//   use(x)
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "paddle/ir/builder.h"

namespace pir {

enum class SsaVariable : uint32_t {};

class SsaBuilder {
 public:
  using Body = FunctionRef<void()>;

  SsaBuilder(IrContext* context, Block* block);
  ~SsaBuilder();

  // Appends to the block that is being built.
  Builder builder() const;
  bool at_top_level() const { return scope_ == root_.get(); }

  // A variable of the current block, with no value yet. `type` is a hint, and may be null.
  SsaVariable Declare(std::string name, Type type);
  const std::string& name(SsaVariable variable) const { return slot(variable).name; }
  Type declared_type(SsaVariable variable) const { return slot(variable).type; }

  void Write(SsaVariable variable, Value value);
  // An array that was never written is empty. To read any other such variable is an error, but one
  // that RequireAllDefined reports, so that dead code may do it.
  Value Read(SsaVariable variable);
  // Gives a zero for a variable that was never written.
  Value ReadOrZero(SsaVariable variable);

  // Consecutive ifs on one condition become one op, provided that nothing between them touches a
  // variable that they write.
  void If(Value condition, Body then_body, Body else_body);
  // The body updates `condition`.
  void While(SsaVariable condition, Body body);

  // Completes the top block.
  void Finish();
  // Throws if an op of the program reads a variable that was never written.
  void RequireAllDefined() const;

 private:
  struct Scope;
  struct OpenIf;
  struct Slot {
    std::string name;
    Type type;
    int scope_id;
    Value value;  // In its own scope.
  };

  const Slot& slot(SsaVariable variable) const { return slots_[static_cast<size_t>(variable)]; }
  Slot& slot(SsaVariable variable) { return slots_[static_cast<size_t>(variable)]; }

  std::unique_ptr<Scope> NewScope(bool is_loop);
  void Enter(Scope& scope, Body body);
  Value Find(Scope& scope, SsaVariable variable);
  void Bind(Scope& scope, SsaVariable variable, Value value);
  void CloseIfThatWrites(Scope& scope, SsaVariable variable);
  void CloseIf(Scope& scope);
  Type TypeOrGuess(SsaVariable variable) const;
  Value Undefined(SsaVariable variable);
  Value Placeholder(Block* block, Type type);
  Value OrPlaceholder(Value value, Block* block, Type like);

  IrContext* context_;
  std::deque<Slot> slots_;
  std::unique_ptr<Scope> root_;
  Scope* scope_;
  int num_scopes_ = 1;
  Block stand_ins_;  // Its arguments stand for values that do not exist, or not yet.
  std::vector<std::pair<SsaVariable, Value>> undefined_;
};

}  // namespace pir
