// Which products go to cuBLAS and cuDNN, and how.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "paddle/cinn/stages/stage.h"
#include "paddle/gpu/launch_program.h"

namespace pir::cinn {

// A library's call; or a stage to generate code for, and a launch that has no call yet.
struct Work {
  gpu::Launch launch;
  std::optional<Stage> stage;
};

// Whether a library can compute the stage's anchor, and would do it well if it were large.
bool SuitsLibrary(const Stage& stage, const StageGraph& graph);
// Their product is the number of multiplies in the stage's anchor. Empty if it has none.
Shape MultipliesOf(const Stage& stage);

// With a `precision` of 16 bits, it narrows the buffers that libraries read and write, and the
// weights of all products. Everything else stays float32, as do all sums. A product that the model
// has in 16 bits keeps its own type.
class WorkPlanner {
 public:
  WorkPlanner(StageGraph& graph, DataType precision) : graph_(graph), asked_(precision) {}

  // Products of typically up to `most_generated` multiplies are generated, with their epilogues.
  // A larger one is a call: with its bias, residual and relu if those are all that follows it, and
  // otherwise before a stage that does the rest. A copy comes first if the layout needs it.
  std::vector<Work> Plan(double most_generated);

 private:
  void AddStage(Stage stage, const Stage& source);
  void AddMatmul(const Stage& stage);
  void AddConvolution(const Stage& stage);
  // Fills in all but the two factors. Returns what is left to generate, if anything.
  std::optional<Stage> SetResult(const Stage& stage, bool adds,
                                 FunctionRef<bool(const View&)> suits, gpu::ProductViews& call);
  template <typename Call>
  void AddCall(const Stage& stage, const char* library, Call call, std::optional<Stage> rest);

  // False if there are several, and they are not all constants.
  bool SumBiases(std::span<const View> biases, const Dim& columns, View& sum);
  bool CanNarrow(const View& view) const;
  View Narrowed(View view);
  // A dense copy, of `precision`.
  View Copied(const Stage& source, const View& view, const Shape& shape, const Shape& before,
              const Shape& after);
  View Filter(const Stage& stage, int64_t channels);

  StageGraph& graph_;
  const DataType asked_;
  DataType precision_ = asked_;  // Of the product being planned.
  std::vector<Work> work_;
  std::map<std::pair<int, DataType>, int> narrowed_;  // The copies of constants.
  std::map<std::pair<int, Ints>, int> filters_;       // By the original's buffer and the new shape.
};

}  // namespace pir::cinn
