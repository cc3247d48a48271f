// A predictor's inputs and outputs, kept apart for each thread that uses it.
//
// A run takes the calling thread's own feed if it has fed since its last run; otherwise a feed that
// another thread made since then and has not run itself; otherwise its own last one. An input that
// none of these holds is taken from whichever thread set it last. A thread reads the outputs of the
// last run that it made or fed, or else the latest.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "paddle/runtime/tensor.h"

namespace pir {

// Every method acts for the calling thread. The caller provides the lock.
class Lanes {
 public:
  struct Lane;

  struct Feed {
    Tensor value;
    bool borrowed = false;  // The memory is the user's, so it is never reused or handed back.
    uint64_t time = 0;
  };

  // The inputs of one run, and the threads that will see its outputs.
  struct Ticket {
    Tensors inputs;  // Absent where never set.
    std::vector<const void*> borrowed;
    std::vector<std::shared_ptr<Lane>> readers;
  };

  // This thread's last buffer for the input, if nothing else can see it; else absent.
  Tensor Recycle(size_t input);
  void SetInput(size_t input, Tensor value, bool borrowed);
  // The shape that the input's next data will have.
  void Announce(size_t input, Ints shape);
  std::optional<Ints> Announced(size_t input);

  // What a run would take now. Both are absent if there is none yet.
  Tensor Input(size_t input);
  Tensor Output(size_t output);

  Ticket BeginRun(size_t num_inputs);
  void EndRun(const Ticket& ticket, Tensors outputs);

  // Frees what threads that have ended left behind, unless others can still use it.
  void Prune();

 private:
  const std::shared_ptr<Lane>& Mine();
  // The other lane whose feed `mine` is to run, or null.
  std::shared_ptr<Lane> Feeder(const Lane& mine, size_t input) const;
  const Feed* Latest(size_t input) const;
  const Feed* Choose(const Lane& mine, size_t input) const;

  std::vector<std::shared_ptr<Lane>> lanes_;
  std::shared_ptr<const Tensors> latest_outputs_;
  uint64_t clock_ = 0;
};

}  // namespace pir
