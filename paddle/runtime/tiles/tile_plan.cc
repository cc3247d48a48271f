// Puts the plan together, and gives each buffer its place.
#include "paddle/runtime/tiles/tile_plan.h"

#include <algorithm>
#include <map>

#include "paddle/runtime/allocator.h"
#include "paddle/runtime/tiles/chains.h"
#include "paddle/runtime/tiles/runs.h"

namespace pir {
namespace {

// The odd cache lines keep equal blocks from lying a multiple of 4 KB apart, where they would
// compete for the same sets.
int64_t Padded(int64_t bytes) { return RoundUp(bytes, kAlignment) + 5 * kAlignment; }

// Places each block at the lowest address that is free for as long as it lives. Blocks come in the
// order in which they are first used.
class Packer {
 public:
  int64_t Place(int64_t bytes, int first_use, int last_use) {
    std::erase_if(live_, [&](const auto& block) { return block.second.last_use < first_use; });
    bytes = Padded(bytes);
    int64_t offset = 0;
    for (const auto& [start, block] : live_) {
      if (start - offset >= bytes) break;
      offset = block.end;
    }
    live_[offset] = {offset + bytes, last_use};
    size_ = std::max(size_, offset + bytes);
    return offset;
  }

  int64_t size() const { return size_; }

 private:
  struct Block {
    int64_t end;
    int last_use;
  };
  std::map<int64_t, Block> live_;
  int64_t size_ = 0;
};

// Reuses memory only for a block of the same size. Threads cut equal blocks alike, so each writes
// lines that its own cache holds, and need not take them from another's.
class SameSizePacker {
 public:
  int64_t Place(int64_t bytes, int first_use, int last_use) {
    auto& blocks = by_size_[bytes];
    auto free = blocks.begin();
    const int64_t offset = free != blocks.end() && free->first < first_use
                               ? blocks.extract(free).mapped()
                               : std::exchange(size_, size_ + Padded(bytes));
    blocks.emplace(last_use, offset);
    return offset;
  }

  int64_t size() const { return size_; }

 private:
  std::map<int64_t, std::multimap<int, int64_t>> by_size_;  // Then by last use, to the offset.
  int64_t size_ = 0;
};

// Lends each result's memory to one temporary after another, until the result itself is written.
class Lender {
 public:
  Lender(const SizedProgram& program, const TilePlan& plan, const std::vector<int>& chain_of)
      : program_(program), plan_(plan), chain_of_(chain_of) {
    for (int i = 0; i < std::ssize(program.buffers); ++i) {
      const SizedBuffer& buffer = program.buffers[i];
      if (!buffer.is_temporary && !buffer.writers.empty() && buffer.bytes() > program.caches.l2)
        lent_until_[i] = -1;
    }
  }

  // The result that takes the temporary in, or -1.
  int Host(int guest) {
    const SizedBuffer& buffer = program_.buffers[guest];
    for (auto& [host, until] : lent_until_) {
      const SizedBuffer& result = program_.buffers[host];
      if (buffer.bytes() > result.bytes() || until >= chain_of_[buffer.writers[0]]) continue;
      if (chain_of_[buffer.last_user] >= chain_of_[result.writers[0]] &&
          !IsOverwrittenInStep(guest, result))
        continue;
      until = chain_of_[buffer.last_user];
      return host;
    }
    return -1;
  }

 private:
  // Whether each point of the result replaces the same point of the guest after its last use, as
  // in a softmax.
  bool IsOverwrittenInStep(int guest, const SizedBuffer& result) const {
    const SizedBuffer& buffer = program_.buffers[guest];
    const int writer = result.writers[0];
    const Chain& chain = plan_.chains[chain_of_[writer]];
    const Run& run = plan_.runs[chain.first_run];
    const int64_t pitch = program_.stages[writer].output().point_pitch();
    if (result.writers.size() > 1 || buffer.last_user >= writer || pitch == 0 ||
        chain.end_run > chain.first_run + 1 || run.panel_parts > 1 ||
        buffer.element_bytes != result.element_bytes) {
      return false;
    }
    return std::ranges::all_of(StagesOf(program_, run), [&](const SizedStage& stage) {
      return std::ranges::all_of(stage.footprints, [&](const Footprint& footprint) {
        return footprint.buffer() != guest || footprint.point_pitch() == pitch;
      });
    });
  }

  const SizedProgram& program_;
  const TilePlan& plan_;
  const std::vector<int>& chain_of_;
  std::map<int, int> lent_until_;  // For each large result, a chain.
};

}  // namespace

TilePlan::TilePlan(const SizedProgram& program, int threads) : placements(program.buffers.size()) {
  runs = FormRuns(program, threads, placements);
  chains = FormChains(program, runs, threads, placements);

  std::vector<int> chain_of;  // For each stage.
  for (int i = 0; i < std::ssize(chains); ++i)
    chain_of.resize(runs[chains[i].end_run - 1].end_stage, i);

  Packer workspace;
  SameSizePacker small;
  Lender lender(program, *this, chain_of);
  std::vector<Placement*> placed_small;
  for (const Chain& chain : chains) {
    Packer rings;
    Packer blocks;  // Runs take turns, so they share these.
    std::vector<Placement*> placed_rings;
    for (int run = chain.first_run; run < chain.end_run; ++run) {
      for (int stage = runs[run].first_stage; stage < runs[run].end_stage; ++stage) {
        const int index = program.stages[stage].output().buffer();
        const SizedBuffer& buffer = program.buffers[index];
        if (!buffer.is_temporary || buffer.writers[0] != stage) continue;
        Placement& placement = placements[index];
        const int64_t bytes = placement.period * buffer.element_bytes;
        if (placement.kind == Placement::Kind::kBlock) {
          const int64_t points = std::min(runs[run].block_points, program.stages[stage].points());
          placement.offset = blocks.Place(bytes * points, stage, buffer.last_user);
        } else if (placement.kind == Placement::Kind::kRing) {
          placement.offset = rings.Place(bytes, 0, 0);
          placed_rings.push_back(&placement);
        } else if (threads > 1 && buffer.bytes() <= program.caches.l2) {
          placement = {Placement::Kind::kWhole,
                       small.Place(buffer.bytes(), chain_of[stage], chain_of[buffer.last_user])};
          placed_small.push_back(&placement);
        } else if (const int host = lender.Host(index); host >= 0) {
          placement = {.kind = Placement::Kind::kWhole, .host = host};
        } else {
          placement.kind = Placement::Kind::kWhole;
          placement.offset =
              workspace.Place(buffer.bytes(), chain_of[stage], chain_of[buffer.last_user]);
        }
      }
    }
    for (Placement* ring : placed_rings) ring->offset += blocks.size();
    scratch_bytes = std::max(scratch_bytes, blocks.size() + rings.size());
  }
  for (Placement* placement : placed_small) placement->offset += workspace.size();
  workspace_bytes = workspace.size() + small.size();
}

}  // namespace pir
