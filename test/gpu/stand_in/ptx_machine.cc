// Runs blocks of warps: control flow, memory, shuffles and barriers.
#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "test/gpu/stand_in/ptx.h"
#include "test/gpu/stand_in/stand_in.h"

namespace pir::stand_in {
namespace {

using Kind = Instruction::Kind;
using Space = Instruction::Space;
using Mask = uint32_t;
constexpr Mask kAll = ~Mask{0};

template <typename Body>
void ForEachLane(Mask mask, const Body& body) {
  for (; mask != 0; mask &= mask - 1) body(std::countr_zero(mask));
}

// What the warps of a launch share.
struct Memory {
  // Every access must be aligned to its size. What ld.global.nc reads, no thread of the launch may
  // write, since that cache is not kept coherent.
  std::byte* At(Space space, uint64_t address, size_t size, bool stores, bool caches) {
    STAND_IN_RULE((address & (size - 1)) == 0, "an access of ", size, " bytes is misaligned");
    if (space == Space::kGlobal) {
      if (recent == nullptr || !recent->Holds(address, size)) recent = &AllocationAt(address, size);
      Allocation::Granule& granule = recent->granules[(address - recent->address) / 256];
      if (stores) granule.stored = launch;
      if (caches) granule.cached = launch;
      STAND_IN_RULE(granule.stored != launch || granule.cached != launch);
      return recent->bytes + (address - recent->address);
    }
    STAND_IN_RULE(space == Space::kShared || (space == Space::kParameter && !stores),
                  "not modelled");
    const std::span<std::byte> bytes = space == Space::kShared ? shared : parameters;
    const auto offset = static_cast<uint32_t>(address);
    STAND_IN_RULE(offset + size <= bytes.size(), "shared memory or the parameters are overrun");
    return &bytes[offset];
  }

  uint32_t launch;
  std::vector<std::byte> parameters;
  std::vector<std::byte> shared;
  Allocation* recent = nullptr;
};

class Warp {
 public:
  Warp(const Kernel& kernel, unsigned first_thread, Memory& memory)
      : code_(*kernel.instructions), memory_(memory), registers_(kernel.registers->size()) {
    for (size_t i = 0; i < registers_.size(); ++i) registers_[i].fill((*kernel.registers)[i]);
    for (int lane = 0; lane < kLanes; ++lane) {
      registers_[Kernel::kThread][lane] = first_thread + lane;
      registers_[Kernel::kLane][lane] = lane;
    }
  }

  void Start(unsigned block) {
    registers_[Kernel::kBlock].fill(block);
    ready_ = {{0, kAll}};
  }

  // Runs to the next barrier and returns its position, or to the end and returns -1. Lanes that
  // branch apart run in the order of the text. All must come to the same shuffle or barrier.
  int64_t Run() {
    std::pair<size_t, Mask> waiting;
    while (!ready_.empty()) {
      auto [at, mask] = std::pair<size_t, Mask>(*ready_.begin());
      ready_.erase(ready_.begin());
      if (!RunStraight(at, mask)) continue;
      STAND_IN_RULE(waiting.second == 0 || waiting.first == at, "lanes wait at different places");
      waiting = {at, waiting.second | mask};
      if (waiting.second != kAll) continue;
      waiting = {};
      ready_[at + 1] = kAll;
      if (code_[at].kind == Kind::kBarrier) return at;
      Shuffle(code_[at]);
    }
    STAND_IN_RULE(waiting.second == 0, "lanes wait for others that have ended");
    return -1;
  }

 private:
  // True if the lanes have come to a shuffle or a barrier, at `at`.
  bool RunStraight(size_t& at, Mask mask) {
    const size_t others = ready_.empty() ? SIZE_MAX : ready_.begin()->first;
    for (; at != others; ++at) {
      const Instruction& in = code_[at];
      const Mask active = in.guard < 0 ? mask : mask & Holding(in);
      if (in.kind == Kind::kShuffle || in.kind == Kind::kBarrier) {
        STAND_IN_RULE(in.guard < 0, "not modelled");
        return true;
      }
      if (in.kind != Kind::kBranch && in.kind != Kind::kExit) {
        Execute(in, active);
        continue;
      }
      if (active == 0) continue;
      if (in.kind == Kind::kBranch) ready_[in.offset] |= active;
      if (active != mask) ready_[at + 1] |= mask & ~active;
      return false;
    }
    ready_[at] |= mask;
    return false;
  }

  Mask Holding(const Instruction& in) const {
    Mask mask = 0;
    for (int lane = 0; lane < kLanes; ++lane) mask |= (registers_[in.guard][lane] & 1) << lane;
    return in.is_negated ? ~mask : mask;
  }

  void Execute(const Instruction& in, Mask mask) {
    if (in.kind == Kind::kLoad || in.kind == Kind::kStore) return Access(in, mask);
    Register result{};
    const auto input = [&](size_t i) -> const Register& { return registers_[in.inputs[i]]; };
    if (in.kind == Kind::kCompute) {
      in.function(in, input(0), input(1), input(2), result);
    } else if (in.kind == Kind::kPack) {
      const size_t bits = in.type.bits / in.inputs.size();
      for (size_t i = 0; i < in.inputs.size(); ++i)
        ForEachLane(mask, [&](int lane) {
          result[lane] |= input(i)[lane] << (64 - bits) >> (64 - bits) << i * bits;
        });
    } else {
      result = input(0);
    }
    for (size_t i = 0; i < in.outputs.size(); ++i) {
      const size_t shift = i * in.type.bits / in.outputs.size();
      Register& out = registers_[in.outputs[i]];
      for (int lane = 0; lane < kLanes; ++lane)
        out[lane] = (mask >> lane & 1) != 0 ? result[lane] >> shift : out[lane];
    }
  }

  template <typename T>
  void Access(const Instruction& in, Mask mask) {
    const bool stores = in.kind == Kind::kStore;
    const bool caches = in.Has("nc");
    const std::vector<int>& values = stores ? in.inputs : in.outputs;
    ForEachLane(mask, [&](int lane) {
      const uint64_t address = registers_[in.address][lane] + in.offset;
      std::byte* bytes = memory_.At(in.space, address, sizeof(T) * values.size(), stores, caches);
      for (const int index : values) {
        T value = static_cast<T>(registers_[index][lane]);
        stores ? std::memcpy(bytes, &value, sizeof(T)) : std::memcpy(&value, bytes, sizeof(T));
        if (!stores)
          registers_[index][lane] = in.type.kind == 's'
                                        ? static_cast<int64_t>(std::make_signed_t<T>(value))
                                        : static_cast<int64_t>(value);
        bytes += sizeof(T);
      }
    });
  }

  void Access(const Instruction& in, Mask mask) {
    if (in.type.bits == 8) return Access<uint8_t>(in, mask);
    if (in.type.bits == 16) return Access<uint16_t>(in, mask);
    in.type.bits == 32 ? Access<uint32_t>(in, mask) : Access<uint64_t>(in, mask);
  }

  void Shuffle(const Instruction& in) {
    STAND_IN_RULE(in.Has("sync") && (in.Has("up") || in.Has("bfly")), "not modelled");
    const Register values = registers_[in.inputs[0]];
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto operand = [&](int i) {
        return static_cast<uint32_t>(registers_[in.inputs[i]][lane]);
      };
      STAND_IN_RULE(operand(3) == kAll, "not modelled");
      const int distance = operand(1) & 31;
      const int segment = operand(2) >> 8 & 31;
      const int limit = (lane & segment) | (operand(2) & 31 & ~segment);
      const int source = in.Has("up") ? lane - distance : lane ^ distance;
      const bool is_valid = in.Has("up") ? source >= limit : source <= limit;
      registers_[in.outputs[0]][lane] = values[is_valid ? source : lane];
      if (in.outputs.size() > 1) registers_[in.outputs[1]][lane] = is_valid ? 1 : 0;
    }
  }

  const std::vector<Instruction>& code_;
  Memory& memory_;
  std::vector<Register> registers_;
  std::map<size_t, Mask> ready_;  // Lanes, by their next instruction.
};

}  // namespace

void RunGrid(const Kernel& kernel, unsigned blocks, unsigned threads,
             std::span<const uint64_t> arguments) {
  static uint32_t launches = 0;
  const std::span<const std::byte> parameters = std::as_bytes(arguments);
  Memory memory{++launches, {parameters.begin(), parameters.end()}};
  std::vector<Warp> warps;
  for (unsigned first = 0; first < threads; first += kLanes)
    warps.emplace_back(kernel, first, memory);
  for (unsigned i = 0; i < blocks; ++i) {
    const unsigned block = i % 2 == 0 ? blocks - 1 - i / 2 : i / 2;
    const bool is_reversed = (block + launches) % 2 != 0;
    memory.shared.assign(kernel.shared_bytes, std::byte{0xff});
    for (Warp& warp : warps) warp.Start(block);
    for (int64_t barrier = 0; barrier >= 0;) {
      for (size_t k = 0; k < warps.size(); ++k) {
        const int64_t reached = warps[is_reversed ? warps.size() - 1 - k : k].Run();
        STAND_IN_RULE(k == 0 || reached == barrier, "warps wait at different barriers");
        barrier = reached;
      }
    }
  }
}

}  // namespace pir::stand_in
