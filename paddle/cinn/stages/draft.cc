#include "paddle/cinn/stages/draft.h"

#include <algorithm>

#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir::cinn {
namespace {

class NodeSorter {
 public:
  explicit NodeSorter(Draft& draft) : draft_(draft) {}

  int Add(int node) {
    while (draft_.aliases.contains(node)) node = draft_.aliases[node];
    if (const auto done = index_.find(node); done != index_.end()) return done->second;
    Node copy = draft_.stage.nodes[node];
    for (int& operand : copy.operands) operand = Add(operand);
    auto* reduction = std::get_if<Reduction>(&draft_.stage.anchor);
    if (copy.kind == Node::Kind::kAnchor && reduction != nullptr) {
      reduction->operand = Add(reduction->operand);
    }
    sorted_.push_back(std::move(copy));
    return index_[node] = static_cast<int>(sorted_.size()) - 1;
  }

  std::vector<Node> Take() { return std::move(sorted_); }

 private:
  Draft& draft_;
  std::unordered_map<int, int> index_;
  std::vector<Node> sorted_;
};

}  // namespace

int Draft::AddNode() {
  stage.nodes.emplace_back();
  return static_cast<int>(stage.nodes.size()) - 1;
}

int Draft::AddView(View view) {
  stage.views.push_back(std::move(view));
  return static_cast<int>(stage.views.size()) - 1;
}

void Draft::NoteSource(const Operation& op) {
  const auto source = op.attribute<StrAttribute>(kSourceAttribute);
  if (!source || (stage.sources + ' ').find(source.data() + ' ') != std::string::npos) return;
  stage.sources = stage.sources.empty() ? source.data() : source.data() + ' ' + stage.sources;
}

Stage Draft::Finish() && {
  if (!stage.nodes.empty()) {
    NodeSorter sorter(*this);
    sorter.Add(0);
    stage.nodes = sorter.Take();
  }
  if (!anchor_axes.empty()) stage.domain = anchor_domain;
  for (int i = 0; View & view : stage.views) {
    if (!anchor_axes.empty() && std::ranges::count(anchor_views, i++) == 0) {
      const View drafted = view;
      view.strides.clear();
      view.divisors.clear();
      for (const int axis : anchor_axes) {
        view.strides.push_back(axis < 0 ? 0 : drafted.strides[axis]);
        view.divisors.push_back(axis < 0 ? 1 : drafted.divisors[axis]);
      }
    }
    view.strides.resize(stage.domain.size() + stage.folded.size(), 0);
    view.divisors.resize(view.strides.size(), 1);
  }
  return std::move(stage);
}

Draft& Drafts::Add(const Shape& domain, const View& output, size_t position) {
  Draft& draft = drafts_.emplace_back();
  draft.stage.domain = domain;
  draft.position = position;
  draft.AddView(IndexMap::Identity(domain).Over(output));
  return draft;
}

int Drafts::RequestElement(Draft& draft, Value value, const IndexMap& map) {
  const int node = draft.AddNode();
  Forward({.draft = &draft, .node = node}, value, map);
  return node;
}

void Drafts::Forward(const Request& request, Value value, const IndexMap& map) {
  std::vector<Request>& requests = requests_[value];
  // A widely used constant has a request from every stage; those of one stage are close together.
  const size_t recent = std::min<size_t>(requests.size(), 16);
  for (const Request& other : std::span(requests).last(recent)) {
    if (other.draft == request.draft && other.node >= 0 && other.map == map) {
      request.draft->aliases[request.node] = other.node;
      return;
    }
  }
  requests.push_back({request.draft, map, request.node});
}

int Drafts::RequestView(Draft& draft, Value value, const IndexMap& map,
                        FunctionRef<bool(const View&)> accept) {
  Request request{.draft = &draft, .map = map, .view = draft.AddView()};
  Value source = value;
  for (IndexMap next = map; !next.flat;) {
    const Operation* op = value.defining_op();
    if (op == nullptr || op->GetParent() != &group_ || !IsView(*op) || op->isa<prim::RepeatOp>())
      break;
    next = next.Through(*op).value();
    value = op->operand_source(0);
    if (!accept(next.Over(StridedView(-1, RowMajorStrides(ShapeOf(value)))))) continue;
    request.map = next;
    source = value;
  }
  requests_[source].push_back(request);
  return request.view;
}

std::vector<Request> Drafts::Take(Value value) {
  auto entry = requests_.extract(value);
  return entry ? std::move(entry.mapped()) : std::vector<Request>();
}

void Drafts::Load(const Request& request, const View& place, DataType dtype) {
  Draft& draft = *request.draft;
  const View view = request.map.Over(place);
  if (request.view >= 0) {
    draft.stage.views[request.view] = view;
  } else {
    draft.stage.nodes[request.node] = {
        .kind = Node::Kind::kLoad, .dtype = dtype, .view = draft.AddView(view)};
  }
}

}  // namespace pir::cinn
