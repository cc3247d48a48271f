#include "paddle/lowering/taps.h"

#include <unordered_map>
#include <unordered_set>

#include "paddle/common/errors.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/pd_op/tap_op.h"
#include "paddle/ir/builder.h"
#include "paddle/lowering/names.h"

namespace pir {
namespace {

// A tensor under one of its names.
struct Site {
  std::string name;
  std::string op;
  Value value;
  size_t element;
  InsertionPoint point;
  bool is_computed;  // Whether an output hook reports it.
};

// A legacy model gives one name to many values, and each that is computed is a site. A name that no
// op computes, such as an input's, has one site: where it first appears.
std::vector<Site> FindSites(const Program& program) {
  const OpIds ids(program);
  const ValueNames names(program, ids);
  std::vector<Site> sites;
  const auto visit = [&](Operation* op) {
    if (op->isa<ModuleOp>()) return;
    const std::string label = OpLabel(*op, ids[op]);
    const auto add = [&](Value value, InsertionPoint point, bool is_computed) {
      size_t element = 0;
      for (const std::string& name : names[value]) {
        sites.push_back({name, label, value, element++, point, is_computed});
      }
    };
    const InsertionPoint after{op->GetParent(), op->next()};
    for (Block* block : op->blocks()) {
      for (const Value arg : block->args()) add(arg, {block, block->begin().get()}, false);
    }
    for (const Value result : op->results()) add(result, after, !OnlyPassesOn(*op));
    if (auto fetch = op->dyn_cast<pd::FetchOp>(); fetch && names[fetch.x()].size() == 1) {
      sites.push_back({fetch.output_name(), label, fetch.x(), 0, after, false});
    }
  };
  program.module_op()->Walk(visit, WalkOrder::kPreOrder);

  std::unordered_set<std::string> covered;
  for (const Site& site : sites) {
    if (site.is_computed) covered.insert(site.name);
  }
  std::vector<Site> kept;
  for (Site& site : sites) {
    if (site.is_computed || covered.insert(site.name).second) kept.push_back(std::move(site));
  }
  return kept;
}

}  // namespace

void InsertTaps(Program& program, const std::vector<std::string>& names) {
  const std::vector<Site> sites = FindSites(program);
  std::unordered_map<std::string_view, bool> is_wanted;
  for (const Site& site : sites) is_wanted[site.name] = false;
  for (const std::string& name : names) {
    PIR_REQUIRE(is_wanted.contains(name), "the model has no tensor named '", name,
                "'; an output hook on all tensors shows their names");
    is_wanted[name] = true;
  }
  Builder builder(program.ir_context());
  for (const Site& site : sites) {
    if (!is_wanted[site.name]) continue;
    builder.set_insertion_point(site.point);
    Value x = site.value;
    if (x.type().isa<VectorType>()) {
      x = builder.Build<SliceOp>(x, static_cast<int32_t>(site.element)).out();
      MarkInserted(x.defining_op());
    }
    MarkInserted(builder.Build<pd::TapOp>(x, site.op, site.name));
  }
}

std::vector<std::string> TensorNames(const Program& program) {
  std::vector<std::string> names;
  std::unordered_set<std::string> seen;
  for (const Site& site : FindSites(program)) {
    if (seen.insert(site.name).second) names.push_back(site.name);
  }
  return names;
}

}  // namespace pir
