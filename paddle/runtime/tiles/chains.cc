#include "paddle/runtime/tiles/chains.h"

#include <algorithm>
#include <numeric>

#include "paddle/runtime/tiles/cost_model.h"
#include "paddle/runtime/tiles/runs.h"

namespace pir {
namespace {

// Growing a chain takes time in proportion to its length, and a longer one would gain nothing.
constexpr int kMaxChainRuns = 48;
constexpr int kMaxTasksPerThread = 8;
constexpr Range kAllPanels = {0, INT64_MAX};

// A run reads what an earlier run writes.
struct Edge {
  int producer;
  const Footprint* read;
  int64_t pitch;  // Elements for each of the producer's rows; zero if rows cannot be matched up.
};

struct Node {
  int64_t rows;
  int64_t points_per_row;
  double cycles_per_row;
  std::vector<Edge> edges;
  // The last run to use what it writes; past the end if that is a result.
  int last_user = 0;
};

class ChainPlanner {
 public:
  ChainPlanner(const SizedProgram& program, std::span<const Run> runs, int threads,
               std::vector<Placement>& placements)
      : program_(program), runs_(runs), threads_(threads), placements_(placements) {
    for (int run = 0; run < std::ssize(runs); ++run) run_of_.resize(runs[run].end_stage, run);
    for (int run = 0; run < std::ssize(runs); ++run) nodes_.push_back(MakeNode(run));
  }

  std::vector<Chain> Plan() {
    std::vector<Chain> chains;
    for (int first = 0; first < std::ssize(runs_); first = chains.back().end_run) {
      Chain chain{first, Grow(first)};
      chain.tasks = chain.end_run == first + 1 ? SplitRun(first) : SplitChain(chain);
      chains.push_back(std::move(chain));
    }
    return chains;
  }

 private:
  Node MakeNode(int run) const {
    const std::span<const SizedStage> stages = StagesOf(program_, runs_[run]);
    const int64_t row = stages[0].points_per_row;
    Node node{stages[0].rows, row, CyclesPerPoint(program_, runs_[run]) * static_cast<double>(row)};
    for (const SizedStage& stage : stages) {
      const SizedBuffer& output = program_.buffers[stage.output().buffer()];
      node.last_user =
          std::max(node.last_user, output.is_temporary ? run_of_[output.last_user] : INT32_MAX);
      for (const Footprint& read : stage.inputs()) {
        for (const int writer : program_.buffers[read.buffer()].writers) {
          if (run_of_[writer] >= run || read.extent().empty()) continue;
          const int64_t pitch = program_.stages[writer].output().row_pitch();
          node.edges.push_back({run_of_[writer], &read, read.is_ordered() ? pitch : 0});
        }
      }
    }
    return node;
  }

  // The producer's rows that `rows` of a reader need.
  Range Needed(const Edge& edge, Range rows) const {
    return {edge.read->Elements(rows.begin).begin / edge.pitch,
            std::min(DivideUp(edge.read->Elements(rows.end - 1).end, edge.pitch),
                     nodes_[edge.producer].rows)};
  }

  // The rows that one task computes of each run in [first, end): its share of whatever leaves the
  // chain, and all that those need.
  std::vector<Range> Band(int first, int end, int task, int tasks) const {
    std::vector<Range> band(end - first);
    const auto include = [&](int run, Range more) {
      Range& rows = band[run - first];
      if (more.empty()) return;
      rows = rows.empty() ? more
                          : Range{std::min(rows.begin, more.begin), std::max(rows.end, more.end)};
    };
    for (int run = end - 1; run >= first; --run) {
      const Node& node = nodes_[run];
      if (node.last_user >= end) include(run, Share(node.rows, task, tasks));
      if (band[run - first].empty()) continue;
      for (const Edge& edge : node.edges) {
        if (edge.producer >= first) include(edge.producer, Needed(edge, band[run - first]));
      }
    }
    return band;
  }

  double Work(int first, int end) const {
    double cycles = 0;
    for (int run = first; run < end; ++run) {
      cycles += nodes_[run].cycles_per_row * static_cast<double>(nodes_[run].rows);
    }
    return cycles;
  }

  int TaskCount(int first, int end) const {
    return Work(first, end) < cost::kMinParallel ? 1 : threads_;
  }

  double BandWork(int first, int end, int task, int tasks) const {
    double cycles = 0;
    for (int run = first; const Range rows : Band(first, end, task, tasks)) {
      cycles += nodes_[run++].cycles_per_row * static_cast<double>(rows.size());
    }
    return cycles;
  }

  // How long the slowest thread takes.
  double Makespan(int first, int end) const {
    const int tasks = TaskCount(first, end);
    if (end == first + 1 || tasks == 1) {
      const int64_t points = nodes_[first].rows * nodes_[first].points_per_row;
      return Work(first, end) / static_cast<double>(std::min<int64_t>(tasks, points));
    }
    return std::max(BandWork(first, end, (tasks - 1) / 2, tasks),
                    BandWork(first, end, tasks - 1, tasks));
  }

  // Cores seldom run at one speed. With several tasks for each, the faster take over from the
  // slower; so there are as many as cost next to nothing.
  int FinerTaskCount(int first, int end) const {
    const int threads = TaskCount(first, end);
    const int64_t blocks =
        nodes_[first].rows * nodes_[first].points_per_row / runs_[first].block_points;
    for (int each = kMaxTasksPerThread; threads > 1 && each > 1; --each) {
      const int tasks = threads * each;
      if (Work(first, end) < tasks * cost::kMinTask || blocks < 2 * tasks) continue;
      if (end == first + 1) return tasks;
      double first_thread = 0;
      for (int task = 0; task < each; ++task) first_thread += BandWork(first, end, task, tasks);
      if (first_thread < 1.005 * Makespan(first, end)) return tasks;
    }
    return threads;
  }

  // What adding a run to a chain does for memory.
  struct Link {
    bool possible = true;
    int64_t whole_bytes = 0;  // What it reads from the chain.
    int64_t ring_bytes = 0;   // How much of that it needs at once.
  };

  Link LinkTo(int first, int run) const {
    Link link{.possible = runs_[first].panel_parts == 1 && runs_[run].panel_parts == 1};
    const Node& node = nodes_[run];
    const Range step = {node.rows / 2, std::min(node.rows / 2 + runs_[run].step_rows, node.rows)};
    for (const Edge& edge : node.edges) {
      if (edge.producer < first) continue;
      if (edge.pitch == 0) return {.possible = false};
      const SizedBuffer& buffer = program_.buffers[edge.read->buffer()];
      const int64_t rows = nodes_[edge.producer].rows;
      const int64_t bytes = buffer.bytes() / std::ssize(buffer.writers);
      link.whole_bytes += bytes;
      link.ring_bytes +=
          bytes / rows *
          std::min(Needed(edge, step).size() + runs_[edge.producer].step_rows - 1, rows);
    }
    return link;
  }

  // Where the chain that starts at `first` ends. It grows while the rows computed twice cost less
  // than a meeting and a trip through memory would.
  int Grow(int first) const {
    const CacheSizes& caches = program_.caches;
    int64_t weights = WeightBytes(program_, runs_[first]);
    int64_t rings = 0;
    double makespan = Makespan(first, first + 1);
    int end = first + 1;
    for (; end < std::ssize(runs_) && end - first < kMaxChainRuns; ++end) {
      const Link link = LinkTo(first, end);
      weights += WeightBytes(program_, runs_[end]);
      rings += link.ring_bytes;
      // Overflowing L2 by much is worth it only to keep a large tensor out of main memory.
      const bool large = link.whole_bytes > caches.l3 / 4 && link.ring_bytes < link.whole_bytes / 4;
      // Overflowing L3 with weights is worth it only where the tensor dwarfs them.
      const bool heavy = weights > caches.l3 / 4 && !(large && link.whole_bytes > 16 * weights);
      if (!link.possible || heavy || (weights + rings > 2 * caches.l2 && !large)) break;

      const double bytes = static_cast<double>(link.whole_bytes) / threads_;
      const double traffic = link.whole_bytes / threads_ < caches.l2 / 4
                                 ? 0
                                 : bytes * (large ? cost::kByteFromMemory : cost::kByteFromL3);
      const double joined = Makespan(first, end + 1);
      if (joined > makespan + Makespan(end, end + 1) + cost::kBarrier + traffic) break;
      makespan = joined;
    }
    return end;
  }

  // A run alone can be cut at any point, and across its panels.
  std::vector<Task> SplitRun(int run) const {
    const int parts = runs_[run].panel_parts;
    const SizedStage& stage = program_.stages[runs_[run].end_stage - 1];
    const int64_t ranges = parts > 1 ? threads_ / parts : FinerTaskCount(run, run + 1);
    std::vector<Task> tasks;
    for (int64_t i = 0; i < ranges * parts; ++i) {
      const Range points = Share(stage.points(), i / parts, ranges);
      const Range panels = parts > 1 ? Share(stage.panels, i % parts, parts) : kAllPanels;
      if (!points.empty()) tasks.push_back({{run, points, panels}});
    }
    return tasks;
  }

  // One task's calls, in rows. Each run goes only as far as its readers need at the time.
  class Sequencer {
   public:
    Sequencer(const ChainPlanner& planner, const Chain& chain, int task, int tasks)
        : planner_(planner),
          first_(chain.first_run),
          band_(planner.Band(chain.first_run, chain.end_run, task, tasks)),
          left_(band_) {
      // Whatever leaves the chain advances in step, so that no ring has to wait for a reader.
      int64_t steps = 1;
      for (int run = first_; run < chain.end_run; ++run) {
        steps = std::max(steps, DivideUp(band_[run - first_].size(), planner.runs_[run].step_rows));
      }
      for (int64_t step = 1; step <= steps; ++step) {
        for (int run = chain.end_run - 1; run >= first_; --run) {
          const Range rows = band_[run - first_];
          if (planner.nodes_[run].last_user < chain.end_run) continue;
          Advance(run, rows.begin + rows.size() * step / steps);
        }
      }
    }

    const Task& calls() const { return calls_; }
    Range band(int run) const { return band_[run - first_]; }

   private:
    void Advance(int run, int64_t row) {
      Range& left = left_[run - first_];
      const int64_t step = planner_.runs_[run].step_rows;
      while (left.begin < std::min(row, left.end)) {
        const Range rows = {left.begin, std::min(RoundUp(left.begin + 1, step), left.end)};
        for (const Edge& edge : planner_.nodes_[run].edges) {
          if (edge.producer >= first_) Advance(edge.producer, planner_.Needed(edge, rows).end);
        }
        calls_.push_back({run, rows, kAllPanels});
        left.begin = rows.end;
      }
    }

    const ChainPlanner& planner_;
    int first_;
    std::vector<Range> band_;
    std::vector<Range> left_;
    Task calls_;
  };

  template <typename Visit>
  void ForEachFootprint(int run, const Visit& visit) const {
    for (const SizedStage& stage : StagesOf(program_, runs_[run])) {
      for (const Footprint& footprint : stage.footprints) {
        visit(footprint, &footprint == &stage.output());
      }
    }
  }

  // What a buffer that lives within a chain asks of a ring, in elements.
  struct Ring {
    int64_t unit = 1;  // Zero if it cannot be one.
    int64_t live = 0;
    int64_t written = 0;
  };

  std::vector<Ring> FindRings(const Chain& chain) const {
    std::vector<Ring> rings(program_.buffers.size());
    for (int run = chain.first_run; run < chain.end_run; ++run) {
      ForEachFootprint(run, [&](const Footprint& footprint, bool writes) {
        const SizedBuffer& buffer = program_.buffers[footprint.buffer()];
        int64_t& unit = rings[footprint.buffer()].unit;
        const bool local = buffer.is_temporary && !buffer.writers.empty() &&
                           placements_[footprint.buffer()].kind != Placement::Kind::kBlock &&
                           run_of_[buffer.writers[0]] >= chain.first_run &&
                           run_of_[buffer.last_user] < chain.end_run;
        // A ring of whole steps never cuts a writer's call short.
        const int64_t own = footprint.RingUnit() * (writes ? runs_[run].step_rows : 1);
        const bool fits =
            local && unit > 0 && own > 0 && unit / std::gcd(unit, own) <= buffer.size / own;
        unit = fits ? std::lcm(unit, own) : 0;
      });
    }
    return rings;
  }

  // An element is live from when it is written, so each call needs all from its own first element
  // to the last one written so far.
  void MeasureRings(const Task& calls, std::vector<Ring>& rings) const {
    for (Ring& ring : rings) ring.written = 0;
    for (const Call& call : calls) {
      ForEachFootprint(call.run, [&](const Footprint& footprint, bool /*writes*/) {
        Ring& ring = rings[footprint.buffer()];
        if (ring.unit == 0) return;
        ring.written = std::max(ring.written, footprint.Elements(call.points.end - 1).end);
        ring.live = std::max(ring.live, ring.written - footprint.Elements(call.points.begin).begin);
      });
    }
  }

  // The end of the longest start of `rows` that does not pass the end of a ring. Only windows can
  // do that by themselves.
  int64_t BeforeWrap(int run, Range rows) const {
    ForEachFootprint(run, [&](const Footprint& footprint, bool /*writes*/) {
      const Placement& placement = placements_[footprint.buffer()];
      if (placement.kind != Placement::Kind::kRing || footprint.windowed() || rows.size() == 1)
        return;
      const int64_t limit = RoundUp(footprint.Elements(rows.begin).begin + 1, placement.period);
      while (rows.size() > 1 && footprint.Elements(rows.end - 1).end > limit) --rows.end;
    });
    return rows.end;
  }

  std::vector<Task> SplitChain(const Chain& chain) {
    const int count = FinerTaskCount(chain.first_run, chain.end_run);
    std::vector<Ring> rings = FindRings(chain);
    std::vector<Task> by_rows;
    for (int task = 0; task < count; ++task) {
      by_rows.push_back(Sequencer(*this, chain, task, count).calls());
      MeasureRings(by_rows.back(), rings);
    }
    for (size_t i = 0; i < rings.size(); ++i) {
      if (rings[i].unit == 0 || rings[i].live == 0) continue;
      const int64_t period = RoundUp(rings[i].live, rings[i].unit);
      if (period * std::min(count, threads_) <= 2 * program_.buffers[i].size) {
        placements_[i] = {Placement::Kind::kRing, 0, period};
      }
    }

    std::vector<Task> tasks;
    for (const Task& calls : by_rows) {
      if (!calls.empty()) tasks.emplace_back();
      for (const Call& call : calls) {
        const int64_t row = nodes_[call.run].points_per_row;
        for (Range rows = call.points; !rows.empty();) {
          const int64_t end = BeforeWrap(call.run, rows);
          tasks.back().push_back({call.run, {rows.begin * row, end * row}, kAllPanels});
          rows.begin = end;
        }
      }
    }
    return tasks;
  }

  const SizedProgram& program_;
  std::span<const Run> runs_;
  int threads_;
  std::vector<Placement>& placements_;
  std::vector<int> run_of_;  // For each stage.
  std::vector<Node> nodes_;  // For each run.
};

}  // namespace

std::vector<Chain> FormChains(const SizedProgram& program, std::span<const Run> runs, int threads,
                              std::vector<Placement>& placements) {
  return ChainPlanner(program, runs, threads, placements).Plan();
}

}  // namespace pir
