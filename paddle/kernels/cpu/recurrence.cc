// A task takes a few sequences through all time steps in one direction, so threads never meet. The
// sums for one vector of units stay in registers until the cell has made its new state of them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "paddle/kernels/cpu/simd.h"
#include "paddle/kernels/recurrent_cell.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/tensor.h"
#include "paddle/runtime/threads.h"

// No vector crosses a call that is not inlined.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace pir::cpu {
namespace {

// The sequences of a task. With four gates, their sums fill half of the AVX-512 registers.
constexpr int kTaskRows = 4;

template <typename T, int kBytes>
struct Lanes {
  using Vector [[gnu::vector_size(kBytes)]] = T;
  static constexpr int kCount = kBytes / sizeof(T);

  PIR_INLINE static Vector Load(const T* from) {
    Vector x;
    std::memcpy(&x, from, kBytes);
    return x;
  }
  PIR_INLINE static void Store(const Vector& x, T* to) { std::memcpy(to, &x, kBytes); }

  // e^x - 1, which stops growing just short of overflow.
  PIR_INLINE static Vector Expm1(Vector x) {
    constexpr T kLimit = 87;
    x = x > kLimit ? Vector{} + kLimit : x;
    x = x < -kLimit ? Vector{} - kLimit : x;
    if constexpr (std::is_same_v<T, float>) {
      // x = n ln 2 + r. Adding kRounder leaves n, with the exponent's bias, in the low bits.
      using Bits [[gnu::vector_size(kBytes)]] = uint32_t;
      constexpr float kRounder = 0x1.8p23f + 127;
      const Vector rounded = x * 1.44269504f + kRounder;
      const Vector n = rounded - kRounder;
      const Vector r = x - n * 0.693359375f + n * 2.12194440e-4f;
      const auto power = (Vector)((Bits)rounded << 23);
      Vector series = r * (1.f / 5040) + 1.f / 720;
      for (const float c : {1.f / 120, 1.f / 24, 1.f / 6, 1.f / 2}) series = series * r + c;
      return power * (series * r * r + r) + (power - 1);
    } else {
      for (int i = 0; i < kCount; ++i) x[i] = std::expm1(x[i]);
      return x;
    }
  }
  PIR_INLINE static Vector Sigmoid(const Vector& x) { return 1 / (Expm1(-x) + 2); }
  PIR_INLINE static Vector Tanh(const Vector& x) {
    const Vector e = Expm1(x + x);
    return e / (e + 2);
  }
};

// One time step of some sequences. The rows of a state are `hidden` apart.
template <typename T>
struct Step {
  int64_t hidden;
  const T* weights;
  const T* bias;
  const T* inputs;
  int64_t input_stride;
  const T* state;
  T* new_state;
  T* memory;  // An LSTM's cell, updated in place.
};

// The new state of one vector of units, given the inputs and the sums `h` of their gates.
template <Cell kCell, typename L, typename T, typename Vector>
PIR_INLINE inline Vector Update(const T* inputs, const Vector* h, const T* state, T* memory) {
  Vector x[GateCount(kCell)];
  for (int gate = 0; gate < GateCount(kCell); ++gate) {
    x[gate] = L::Load(inputs + gate * kRecurrenceBlock);
  }
  if constexpr (kCell == Cell::kLstm) {
    const Vector cell =
        L::Sigmoid(x[1] + h[1]) * L::Load(memory) + L::Sigmoid(x[0] + h[0]) * L::Tanh(x[2] + h[2]);
    L::Store(cell, memory);
    return L::Sigmoid(x[3] + h[3]) * L::Tanh(cell);
  } else if constexpr (kCell == Cell::kGru) {
    const Vector candidate = L::Tanh(x[2] + L::Sigmoid(x[0] + h[0]) * h[2]);
    return (L::Load(state) - candidate) * L::Sigmoid(x[1] + h[1]) + candidate;
  } else if constexpr (kCell == Cell::kRelu) {
    const Vector sum = x[0] + h[0];
    return sum > 0 ? sum : Vector{};
  } else {
    return L::Tanh(x[0] + h[0]);
  }
}

template <Cell kCell, typename L, int kRows, typename T>
PIR_INLINE inline void Advance(const Step<T>& step, int64_t first_row) {
  constexpr int kGates = GateCount(kCell);
  constexpr int kRun = kGates * kRecurrenceBlock;
  const int64_t hidden = step.hidden;
  const T* state = step.state + first_row * hidden;
  for (int64_t unit = 0; unit < hidden; unit += L::kCount) {
    const int64_t block = unit / kRecurrenceBlock;
    const int64_t lane = unit % kRecurrenceBlock;
    typename L::Vector sums[kRows][kGates];
#pragma GCC unroll 16
    for (int i = 0; i < kRows * kGates; ++i) {
      sums[i / kGates][i % kGates] =
          L::Load(step.bias + block * kRun + i % kGates * kRecurrenceBlock + lane);
    }
    const T* weights = step.weights + block * hidden * kRun + lane;
    for (int64_t k = 0; k < hidden; ++k, weights += kRun) {
#pragma GCC unroll 16
      for (int i = 0; i < kRows * kGates; ++i) {
        sums[i / kGates][i % kGates] +=
            state[i / kGates * hidden + k] * L::Load(weights + i % kGates * kRecurrenceBlock);
      }
    }
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) {
      const int64_t at = (first_row + row) * hidden + unit;
      const T* inputs = step.inputs + (first_row + row) * step.input_stride + block * kRun + lane;
      L::Store(Update<kCell, L>(inputs, sums[row], step.state + at, step.memory + at),
               step.new_state + at);
    }
  }
}

// Advances rows [begin, end).
template <Cell kCell, typename T>
void AdvanceRows(const Step<T>& step, int64_t begin, int64_t end) {
  const auto body = [&]<int kBytes>() PIR_INLINE {
    using L = Lanes<T, kBytes>;
    int64_t row = begin;
    // Narrower instruction sets have half as many registers.
    if constexpr (kBytes == 64) {
      for (; row + 4 <= end; row += 4) Advance<kCell, L, 4>(step, row);
    }
    for (; row + 2 <= end; row += 2) Advance<kCell, L, 2>(step, row);
    if (row < end) Advance<kCell, L, 1>(step, row);
  };
  if constexpr (std::is_same_v<T, float>) {
    WithWidestVectors(body);
  } else {
    body.template operator()<16>();
  }
}

template <typename T>
auto Advancer(Cell cell) {
  return cell == Cell::kLstm   ? AdvanceRows<Cell::kLstm, T>
         : cell == Cell::kGru  ? AdvanceRows<Cell::kGru, T>
         : cell == Cell::kRelu ? AdvanceRows<Cell::kRelu, T>
                               : AdvanceRows<Cell::kTanh, T>;
}

// Works in `states`, which start as the initial ones.
template <typename T>
void Run(const Tensor& inputs, const Tensor& weights, const Tensor& bias, const int64_t* lengths,
         Cell cell, const Tensor& out, const Tensor& states) {
  const int64_t time = out.dim(0);
  const int64_t batch = out.dim(1);
  const int64_t directions = out.dim(2);
  const int64_t hidden = out.dim(3);
  const int64_t units = GateCount(cell) * hidden;
  const int64_t groups = (batch + kTaskRows - 1) / kTaskRows;
  ParallelFor(directions * groups, [&](int64_t task, int /*slot*/) {
    const int64_t direction = task / groups;
    const int64_t first = task % groups * kTaskRows;
    const int64_t rows = std::min<int64_t>(kTaskRows, batch - first);
    T* state = states.data<T>() + (direction * batch + first) * hidden;
    std::vector<T> new_state(rows * hidden);
    Step<T> step{.hidden = hidden,
                 .weights = weights.data<T>() + direction * hidden * units,
                 .bias = bias.data<T>() + direction * units,
                 .input_stride = directions * units,
                 .state = state,
                 .new_state = new_state.data(),
                 .memory = state + (StateCount(cell) - 1) * directions * batch * hidden};
    for (int64_t i = 0; i < time; ++i) {
      const int64_t t = direction == 0 ? i : time - 1 - i;
      const int64_t at = (t * batch + first) * directions + direction;
      const auto is_live = [&](int64_t row) { return !lengths || t < lengths[first + row]; };
      step.inputs = inputs.data<T>() + at * units;
      for (int64_t begin = 0, end = 0; begin < rows; begin = ++end) {
        while (end < rows && is_live(end)) ++end;
        Advancer<T>(cell)(step, begin, end);
      }
      for (int64_t row = 0; row < rows; ++row) {
        T* result = out.data<T>() + (at + row * directions) * hidden;
        if (is_live(row)) {
          std::copy_n(&new_state[row * hidden], hidden, state + row * hidden);
          std::copy_n(&new_state[row * hidden], hidden, result);
        } else {
          std::fill_n(result, hidden, T{0});
        }
      }
    }
  });
}

}  // namespace

void Recurrence(const Tensor& inputs, const Tensor& weights, const Tensor& bias,
                const Tensor& states, const Tensor& lengths, const std::string& mode, Tensor* out,
                Tensor* last_states) {
  if (states.numel() == 0) return;
  std::memcpy(last_states->data(), states.data(), states.bytes());
  Dispatch<DataTypeSet::kWideFloat>(inputs.dtype(), [&]<typename T>() {
    Run<T>(inputs, weights, bias, lengths.data<int64_t>(), ParseCell(mode), *out, *last_states);
  });
}

}  // namespace pir::cpu
