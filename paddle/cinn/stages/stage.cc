#include "paddle/cinn/stages/stage.h"

#include <array>
#include <limits>
#include <ostream>

namespace pir::cinn {
namespace {

using pir::operator<<;  // NOLINT(misc-unused-using-decls): the one for Stage hides it.

constexpr std::array<std::string_view, 7> kKinds = {"load", "literal", "index", "map",
                                                    "cast", "gather",  "anchor"};

std::ostream& operator<<(std::ostream& os, const Arithmetic& a) {
  return os << a.operands << (a.balanced ? " balanced" : "") << (a.paired ? " paired" : "");
}

struct AnchorPrinter {
  void operator()(std::monostate /*none*/) const { os << "map"; }
  void operator()(const Reduction& r) const { os << InfoOf(r.fn).name << " of %" << r.operand; }
  void operator()(const Product& p) const {
    os << "product of @" << p.input << " step " << p.input_step << " and @" << p.weights << " step "
       << p.weights_step << (p.packed ? " packed" : "") << ", depth " << p.depth << ", groups "
       << p.groups << " step " << p.group_step << ", " << p.arithmetic << " @" << p.statistics;
  }
  void operator()(const Balance& b) const {
    os << "balance of @" << b.input << " by @" << b.scales << ", depth " << b.depth << ", "
       << b.arithmetic;
  }
  void operator()(const Stencil& s) const {
    os << "stencil " << InfoOf(s.fn).name << " of @" << s.input << " and @" << s.weights << ", "
       << s.operands;
  }
  void operator()(const Transform& t) const {
    os << "transform of @" << t.input << " by " << t.vertical << " and " << t.horizontal
       << ", steps " << t.input_steps << " to " << t.output_steps;
  }

  std::ostream& os;
};

void Print(std::ostream& os, const Node& node) {
  os << node.dtype << ' ' << kKinds[static_cast<int>(node.kind)];
  if (node.kind == Node::Kind::kMap) os << ' ' << InfoOf(node.fn).name;
  if (node.view >= 0) os << " @" << node.view;
  for (const int operand : node.operands) os << " %" << operand;
  if (node.kind == Node::Kind::kLiteral) {
    const auto* integer = std::get_if<int64_t>(&node.literal.value());
    (integer != nullptr ? os << ' ' << *integer : os << ' ' << node.literal.ToDouble());
  }
  if (node.number != 0 || node.step != 0) os << " (" << node.number << ", " << node.step << ')';
}

}  // namespace

bool Stage::has_weights() const {
  const auto* stencil = std::get_if<Stencil>(&anchor);
  return stencil != nullptr ? stencil->weights >= 0 : std::holds_alternative<Product>(anchor);
}

int StageGraph::AddBuffer(DataType dtype, const Dim& size) {
  buffers.push_back({dtype, size});
  return static_cast<int>(buffers.size()) - 1;
}

int StageGraph::AddConstant(Tensor constant) {
  const int index = AddBuffer(constant.dtype(), constant.numel());
  buffers[index].constant = std::move(constant);
  return index;
}

View StridedView(int buffer, Shape strides, Dim offset) {
  Ints divisors(strides.size(), 1);
  return {buffer, std::move(offset), std::move(strides), std::move(divisors)};
}

std::ostream& operator<<(std::ostream& os, const Stage& stage) {
  os.precision(std::numeric_limits<double>::max_digits10);
  os << stage.domain << " folding " << stage.folded << (stage.folds_lanes ? " across lanes" : "")
     << ", tile " << stage.tile.points << 'x' << stage.tile.vectors << 'x' << stage.tile.depth_lanes
     << " of " << stage.tile.columns << (stage.tile.differences ? " by differences" : "") << ": ";
  std::visit(AnchorPrinter{os}, stage.anchor);
  if (const std::optional<Window>& w = stage.window) {
    os << "\n  window " << w->taps << " strides " << w->strides << " dilations " << w->dilations
       << " pads " << w->pads << " over " << w->image;
  }
  for (int i = 0; const View& view : stage.views) {
    os << "\n  @" << i++ << (view.buffer < 0 ? " index " : " ") << view.strides << " / "
       << view.divisors;
  }
  for (int i = 0; const Node& node : stage.nodes) Print(os << "\n  %" << i++ << " = ", node);
  return os;
}

}  // namespace pir::cinn
