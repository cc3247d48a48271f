// How one definition of an op serves evaluation, type inference and compilation.
//
// A decomposition is a C++ function on Vars that calls other ops. Each call that reaches an op with
// a kernel goes to the thread's current Tracer, which runs InferMeta and then
//  - runs the kernel, if every argument is a constant: the reference plan, and constant folding;
//  - works out dim expressions, if it is shape arithmetic;
//  - or else records it. This class only passes the Metas on; IrTracer adds an op to a program.
#pragma once

#include <string>

#include "paddle/dialect/op/record.h"

namespace pir {

// Something that the compiler assumed of run-time sizes: `value == 0` or `value >= 0`.
struct Guard {
  Dim value;
  bool is_equality;

  bool operator==(const Guard&) const = default;
};

// A run broke a guard. The reference plan has the answer, or the proper error.
class GuardFailure : public InvalidArgument {
  using InvalidArgument::InvalidArgument;
};

// A tracer is the current one of its thread from construction to destruction.
class Tracer {
 public:
  Tracer();
  virtual ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  // With no tracer alive, a plain one.
  static Tracer& Current();

  // Applies any op, through its decomposition or its kernel.
  VarLists Apply(const OpRecord& op, const Arguments& arguments);

  virtual Dim NewSymbol(Symbol::Kind kind);
  // The elements of a small integer tensor whose contents are unknown, as new symbols.
  virtual Shape Read(const Var& x);
  virtual void Assume(const Guard& /*guard*/) {}

 protected:
  virtual bool ShouldFold(const OpRecord& /*op*/, const Arguments& /*constants*/,
                          const MetaLists& /*results*/) {
    return true;
  }
  virtual VarLists Record(const OpRecord& op, const Arguments& arguments, const MetaLists& results);

 private:
  Tracer* previous_;
  int symbols_ = 0;
};

bool AllConstant(const Arguments& arguments);

// Runs the kernel of `op` on constants. If `reuse` is set, and has the first result's dtype and
// shape, it becomes that result.
VarLists RunKernel(const OpRecord& op, const Arguments& arguments, const MetaLists& metas,
                   const Tensor& reuse = {});

// The arguments of `op`, given its operands and, in `attributes`, all its other arguments at their
// places. Mutable attributes are read from their tensors.
Arguments BindOperands(const OpRecord& op, Arguments attributes, std::span<const Vars> operands);

// The elements of a small tensor of whole numbers.
Shape Elements(const Var& x);

// For InferMeta: an extent that depends on data. The kernel allocates such a result itself.
inline Dim UnknownExtent() { return Tracer::Current().NewSymbol(Symbol::Kind::kCount); }

// These throw InvalidArgument with the message if the relation cannot hold. If it might not, it
// becomes a guard. RequireEqual returns the simpler of the two.
template <typename... Message>
Dim RequireEqual(const Dim& a, const Dim& b, const Message&... message) {
  if (a == b) return a;
  const Dim difference = a - b;
  PIR_REQUIRE(difference.bounds().Contains(0), message...);
  Tracer::Current().Assume({difference, true});
  return b.is_constant() ? b : a;
}

template <typename... Message>
void RequireAtLeast(const Dim& a, const Dim& least, const Message&... message) {
  const Dim excess = a - least;
  PIR_REQUIRE(excess.bounds().max >= 0, message...);
  if (excess.bounds().min < 0) Tracer::Current().Assume({excess, false});
}

inline void RequireRank(const Var& x, int rank, std::string_view name) {
  PIR_REQUIRE(x.rank() == rank, name, " must have rank ", rank, ", but is ", x);
}

}  // namespace pir
