// The kinds of cell that `prim.recurrence` runs.
#pragma once

#include <string_view>

#include "paddle/common/errors.h"

namespace pir {

// Hidden units are handled this many at a time: the float32 lanes of the widest vector.
inline constexpr int kRecurrenceBlock = 16;

enum class Cell { kTanh, kRelu, kGru, kLstm };

constexpr int GateCount(Cell cell) { return cell == Cell::kLstm ? 4 : cell == Cell::kGru ? 3 : 1; }
constexpr int StateCount(Cell cell) { return cell == Cell::kLstm ? 2 : 1; }

inline Cell ParseCell(std::string_view mode) {
  if (mode == "LSTM") return Cell::kLstm;
  if (mode == "GRU") return Cell::kGru;
  if (mode == "RNN_RELU") return Cell::kRelu;
  PIR_REQUIRE(mode == "RNN_TANH", "unknown mode '", mode, "'");
  return Cell::kTanh;
}

}  // namespace pir
