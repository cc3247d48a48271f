// Grows a program at random, keeping only the steps that have a well-defined answer.
//
// Each new op is evaluated at once on every set of inputs. The step is taken back if it fails, if
// rounding could change its result by much, or if it is not what the compiler calls ordinary.
#pragma once

#include <unordered_map>

#include "test/cinn/compiler_test.h"

namespace pir {

class RandomProgramTest : public SeededTest {
 protected:
  static constexpr int kSets = 3;

  struct Sample {
    Vars vars;          // A tensor as a list of one.
    bool exact = true;  // No order of evaluation can change it.
  };

  Value Feed(const Ints& dims, const Tensors& sets);
  // Appends what `step` builds to `pool`, unless it has to be taken back. A step may also throw.
  bool Attempt(Values& pool, const std::function<Values()>& step);
  // Lets a loop's body be built on what its first iteration sees.
  void Assume(Value argument, Value initial);

  // The extents for one set of inputs.
  Ints Extents(Value x, int set) const { return ToInts(samples_[set].at(x).vars[0].shape()); }
  int64_t Shortest(Value x, int axis) const;
  bool SameShape(Value a, Value b) const;
  bool IsExact(Value x, int set) const { return samples_[set].at(x).exact; }

  Tensors inputs[kSets];

 private:
  using Samples = std::vector<Sample>;

  Samples Evaluate(const Block& block, const Samples& arguments, int set);
  Samples Evaluate(const Operation& op, Samples operands, int set);
  void Evaluate(const Operation& op, int set);
  Samples OperandsOf(const Operation& op, int set) const;

  std::unordered_map<Value, Sample> samples_[kSets];
};

}  // namespace pir
