#include <algorithm>
#include <vector>

#include "paddle/kernels/cpu/simd.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/tensor.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

// to[j] = max over i of from[i] + transitions[i, j]
template <typename T>
void BestArrivals(const T* from, const T* transitions, int64_t tags, T* __restrict to) {
  WithWidestVectors([=]<int>() PIR_INLINE {
    for (int64_t j = 0; j < tags; ++j) to[j] = from[0] + transitions[j];
    for (int64_t i = 1; i < tags; ++i) {
      const T score = from[i];
      const T* row = transitions + i * tags;
      for (int64_t j = 0; j < tags; ++j) to[j] = std::max(to[j], score + row[j]);
    }
  });
}

// Fills `path` and returns its score. The scores of every step are kept, so that going forwards
// needs only maxima, and the choices are worked out for the one path that wins.
template <typename T>
T Decode(const T* potentials, const T* transitions, int64_t length, int64_t tags, bool has_ends,
         int64_t* path) {
  const auto add = [&](const T* terms, T* sums) {
    std::transform(terms, terms + tags, sums, sums, std::plus());
  };
  const int64_t steps = std::max<int64_t>(length, 1);
  std::vector<T> scores(steps * tags);
  // The last row of the transitions is for starting, and the one before it for stopping.
  if (has_ends) add(transitions + (tags - 1) * tags, scores.data());
  for (int64_t t = 0; t < steps; ++t) {
    if (t > 0) BestArrivals(&scores[(t - 1) * tags], transitions, tags, &scores[t * tags]);
    add(potentials + t * tags, &scores[t * tags]);
  }
  T* last = &scores[(steps - 1) * tags];
  if (has_ends && length > 0) add(transitions + (tags - 2) * tags, last);
  const T best = *std::max_element(last, last + tags);
  for (int64_t t = length - 1; t >= 0; --t) {
    T* row = &scores[t * tags];
    for (int64_t i = 0; i < tags && t < length - 1; ++i)
      row[i] += transitions[i * tags + path[t + 1]];
    path[t] = std::max_element(row, row + tags) - row;
  }
  return best;
}

}  // namespace

void ViterbiDecode(const Tensor& potentials, const Tensor& transitions, const Tensor& lengths,
                   bool has_ends, Tensor* scores, Tensor* path) {
  const int64_t batch = potentials.dim(0);
  const int64_t time = potentials.dim(1);
  const int64_t tags = potentials.dim(2);
  Ints steps(batch);
  int64_t longest = 0;
  for (int64_t i = 0; i < batch; ++i) {
    steps[i] = std::get<int64_t>(lengths.At(i).value());
    PIR_REQUIRE(0 <= steps[i] && steps[i] <= time, "a length must be from 0 to ", time, ", not ",
                steps[i]);
    longest = std::max(longest, steps[i]);
  }
  *path = Tensor::Zeros(DataType::kInt64, {batch, longest});
  Dispatch<DataTypeSet::kWideFloat>(potentials.dtype(), [&]<typename T>() {
    ParallelFor(batch, [&](int64_t i, int /*slot*/) {
      scores->data<T>()[i] = Decode(potentials.data<T>() + i * time * tags, transitions.data<T>(),
                                    steps[i], tags, has_ends, path->data<int64_t>() + i * longest);
    });
  });
}

}  // namespace pir::cpu
