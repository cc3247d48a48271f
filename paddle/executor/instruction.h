#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "paddle/executor/frame.h"

namespace pir {

class InstructionBuilder;

// One op of a lowered program, with its variables resolved. It is immutable; see Frame.
class InstructionBase {
 public:
  InstructionBase(const ::pir::Operation& op, InstructionBuilder& builder);
  virtual ~InstructionBase() = default;

  // The op's id in the source program, unique across blocks.
  int64_t Id() const { return id_; }
  // The op's name in the source program, such as "pd_op.relu".
  const std::string& Name() const { return SourceName(op_); }
  const ::pir::Operation* Operation() const { return &op_; }
  // The operands in order, and then the other values that the op's regions capture.
  std::vector<Value> Inputs() const;
  std::vector<Value> Outputs() const { return op_.results(); }

  // Its position among the instructions of all blocks.
  size_t Index() const { return index_; }
  // The variables to release once it has run.
  std::span<const int> Dead() const { return dead_; }

  virtual void Run(Frame& frame) const = 0;
  // What it has computed so far, and at what cost.
  virtual std::vector<ProfileEntry> Profile(const Frame& /*frame*/) const { return {}; }

 protected:
  struct Operand {
    // Moves the variable out at its last use, so that its buffer or list keeps a single owner.
    Variable Take(Scope& scope) const {
      return is_last_use ? std::exchange(scope[id], {}) : scope[id];
    }

    int id;
    bool is_last_use;
  };

  // A row of the profile for the instruction as a whole.
  ProfileEntry Total(const Frame& frame, std::string name) const;

  // Puts the op before the message, and a line for each operand after it. The class is kept.
  void Explain(Error& error, std::span<const std::string> operands = {}) const;
  template <typename E = InvalidArgument, typename... Args>
  [[noreturn, gnu::cold]] void Fail(const Args&... args) const {
    E error(StrCat(args...));
    Explain(error);
    throw error;
  }

  std::vector<Operand> operands_;
  std::vector<int> results_;

 private:
  const ::pir::Operation& op_;
  int64_t id_;
  size_t index_;
  std::vector<int> dead_;
};

using Instruction = std::unique_ptr<const InstructionBase>;

// The instructions of one block.
struct InstructionBlock {
  void Run(Frame& frame) const;

  std::vector<int> dead_on_entry;
  std::vector<Instruction> instructions;
};

}  // namespace pir
