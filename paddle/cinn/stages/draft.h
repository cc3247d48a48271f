// Stages while they are being built, and what they still need.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "paddle/cinn/stages/index_map.h"
#include "paddle/cinn/stages/stage.h"

namespace pir::cinn {

// Its expression grows from the root down, so node 0 is the root and nodes are in no order.
struct Draft {
  Stage stage;
  size_t position = 0;  // Drafts run in this order.
  // A product or stencil dictates the axes: its own views are over `anchor_domain`, whose axis i is
  // axis anchor_axes[i] of the stage as first drafted, or has extent 1 if that is -1.
  Shape anchor_domain;
  std::vector<int> anchor_axes;
  std::vector<int> anchor_views;
  // For a node that turned out to be the same as another: that one.
  std::unordered_map<int, int> aliases;

  int AddNode();
  int AddView(View view = {});
  void NoteSource(const Operation& op);
  // Sorts the nodes, and puts all the views over the same axes.
  Stage Finish() &&;
};

// A stage needs a value.
struct Request {
  Draft* draft;
  IndexMap map;
  int node = -1;  // Either this node is to be its element, however that is got...
  int view = -1;  // ...or the value has to be in memory, and this view is to address it.
};

class Drafts {
 public:
  explicit Drafts(const Block& group) : group_(group) {}

  // A stage that is to store `domain` at `output`.
  Draft& Add(const Shape& domain, const View& output, size_t position);

  // Returns the node that will be the element. Equal requests share one.
  int RequestElement(Draft& draft, Value value, const IndexMap& map);
  // The same, for a node that exists.
  void Forward(const Request& request, Value value, const IndexMap& map);
  // Returns the view that will address the value at `map`. Index maps
  // above the value are folded into the view, unless `accept` dislikes the strides that that gives.
  int RequestView(Draft& draft, Value value, const IndexMap& map,
                  FunctionRef<bool(const View&)> accept);

  // Removes and returns all that has been asked of a value.
  std::vector<Request> Take(Value value);
  // Answers a request for a value that lies in memory at `place`.
  static void Load(const Request& request, const View& place, DataType dtype);

  std::deque<Draft>& all() { return drafts_; }

 private:
  const Block& group_;
  std::deque<Draft> drafts_;
  std::unordered_map<Value, std::vector<Request>> requests_;
};

}  // namespace pir::cinn
