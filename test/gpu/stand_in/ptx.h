// An interpreter of as much PTX as the generated kernels and CUB's use, after the PTX ISA's manual.
// What it does not know is a violation, never a guess.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pir::stand_in {

inline constexpr int kLanes = 32;

// One register of each thread of a warp. Bits above those of the value mean nothing.
using Register = std::array<uint64_t, kLanes>;

struct Type {
  char kind = 'b';  // Bits, signed, unsigned, float or predicate: one of "bsufp".
  int bits = 0;
};

struct Instruction {
  enum class Kind { kCompute, kPack, kUnpack, kLoad, kStore, kShuffle, kBarrier, kBranch, kExit };
  enum class Space { kNone, kParameter, kGlobal, kShared };
  using Function = void (*)(const Instruction&, const Register& a, const Register& b,
                            const Register& c, Register& out);

  Kind kind = Kind::kCompute;
  std::string name;                    // Such as "setp".
  std::vector<std::string> modifiers;  // Such as "lt", without the types.
  Type type;                           // Of the operands.
  Type result;                         // The same, but for a conversion.
  int guard = -1;
  bool is_negated = false;
  std::vector<int> outputs;  // Registers. Numbers are registers too.
  std::vector<int> inputs;

  Function function = nullptr;
  Space space = Space::kNone;
  int address = 0;     // A register.
  int64_t offset = 0;  // From the address, or for a branch the target.

  bool Has(std::string_view modifier) const;
};

struct Kernel {
  // The first registers.
  enum Special { kZero, kThread, kBlock, kLane, kSpecials };

  std::string name;
  size_t parameters = 0;
  size_t shared_bytes = 0;
  unsigned max_threads = 1024;
  std::shared_ptr<std::vector<Instruction>> instructions;
  std::shared_ptr<std::vector<uint64_t>> registers;  // What each starts as.
};

std::vector<Kernel> ParsePtx(std::string_view text);

// What a kCompute instruction does to each lane.
Instruction::Function FunctionOf(const Instruction& instruction);

// Each warp runs on alone until it comes to a barrier, and blocks and warps take turns in changing
// orders, so code that lacks a barrier gives wrong answers.
void RunGrid(const Kernel& kernel, unsigned blocks, unsigned threads,
             std::span<const uint64_t> arguments);

}  // namespace pir::stand_in
