// Einstein summation, as matrix products of one operand after another.
#include <algorithm>
#include <map>
#include <string>

#include "paddle/dialect/pd_op/diagonal.h"
#include "paddle/dialect/pd_op/product.h"

namespace pir::pd {
namespace {

// One character for each axis. The axes of an ellipsis have characters below ' ', counted from its
// end, so that they line up as broadcasting does.
using Labels = std::string;

struct Term {
  Var x;
  Labels labels;
};

constexpr std::string_view kEllipsis = "...";
constexpr size_t kMaxOperands = 64;

bool Has(const Labels& labels, char label) { return labels.find(label) != Labels::npos; }

// Those of `labels` that are in `others`, or that are not.
Labels Filter(Labels labels, const Labels& others, bool present) {
  std::erase_if(labels, [&](char label) { return Has(others, label) != present; });
  return labels;
}

Labels EllipsisLabels(int64_t count) {
  Labels labels;
  while (count > 0) labels += static_cast<char>(count--);
  return labels;
}

// Replaces the ellipsis, if there is one, with the labels of `count` axes.
Labels Expand(std::string text, int64_t count) {
  const size_t dots = text.find(kEllipsis);
  if (dots != std::string::npos) text.erase(dots, kEllipsis.size());
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  PIR_REQUIRE(std::ranges::all_of(text, is_letter), "the labels ", text, " must be letters");
  return dots == std::string::npos ? text : text.insert(dots, EllipsisLabels(count));
}

std::vector<Term> ParseTerms(const Vars& xs, const std::string& text) {
  PIR_REQUIRE(std::ranges::count(text, ',') + 1 == std::ssize(xs), "the terms ", text,
              " do not match ", xs.size(), " operands");
  std::vector<Term> terms;
  size_t begin = 0;
  for (const Var& x : xs) {
    const std::string part = text.substr(begin, text.find(',', begin) - begin);
    begin += part.size() + 1;
    terms.push_back({x, Expand(part, x.rank() - std::ssize(part) + std::ssize(kEllipsis))});
    PIR_REQUIRE(std::ssize(terms.back().labels) == x.rank(), part, " does not match ", x);
  }
  return terms;
}

// With no arrow, the result has the ellipsis and then, in order, the letters that occur once.
Labels ParseResult(const std::string& equation, const std::vector<Term>& terms) {
  Labels all;
  for (const Term& term : terms) all += term.labels;
  std::ranges::sort(all);
  int64_t unnamed = Tensor::kMaxRank;
  while (unnamed > 0 && !Has(all, static_cast<char>(unnamed))) --unnamed;

  const size_t arrow = equation.find("->");
  if (arrow == std::string::npos) {
    Labels labels = EllipsisLabels(unnamed);
    for (const char label : all) {
      if (label > ' ' && all.find(label) == all.rfind(label)) labels += label;
    }
    return labels;
  }
  const Labels labels = Expand(equation.substr(arrow + 2), unnamed);
  for (const char label : labels) {
    PIR_REQUIRE(Has(all, label) && labels.find(label) == labels.rfind(label), "the result's label ",
                label, " must occur once there, and in an operand");
  }
  return labels;
}

// Takes the diagonals of labels that repeat.
void MergeRepeats(Term& term) {
  for (size_t axis = 0; axis < term.labels.size();) {
    const char label = term.labels[axis];
    const size_t twin = term.labels.rfind(label);
    if (twin == axis) {
      ++axis;
      continue;
    }
    RequireEqual(term.x.dim(axis), term.x.dim(twin), "the axes ", label, " of ", term.x, " differ");
    term.x = Diagonal(term.x, 0, axis, twin);
    term.labels.erase(twin, 1).erase(axis, 1).push_back(label);
  }
}

// Removes the axes that broadcast against longer ones, so that a label has one extent.
void DropBroadcastAxes(std::vector<Term>& terms) {
  std::map<char, Shape> extents;
  for (const auto& [x, labels] : terms) {
    for (int axis = 0; axis < x.rank(); ++axis) {
      extents[labels[axis]] = nd::BroadcastShapes(extents[labels[axis]], {x.dim(axis)});
    }
  }
  for (auto& [x, labels] : terms) {
    for (int axis = x.rank() - 1; axis >= 0; --axis) {
      if (x.dim(axis) != 1 || extents[labels[axis]][0] == 1) continue;
      x = nd::Squeeze(x, axis);
      labels.erase(axis, 1);
    }
  }
}

Ints AxesOf(const Term& term, const Labels& labels) {
  Ints axes;
  for (const char label : labels) axes.push_back(static_cast<int64_t>(term.labels.find(label)));
  return axes;
}

Shape ExtentsOf(const Term& term, const Labels& labels) {
  Shape shape;
  for (const int64_t axis : AxesOf(term, labels)) shape.push_back(term.x.dim(axis));
  return shape;
}

// Sums over the axes that are not `needed`.
Term Keep(const Term& term, const Labels& needed) {
  return {nd::Sum(term.x, AxesOf(term, Filter(term.labels, needed, false)), false),
          Filter(term.labels, needed, true)};
}

Var AsMatrices(const Term& term, const Labels& batch, const Labels& rows, const Labels& columns) {
  Shape shape = ExtentsOf(term, batch);
  shape.insert(shape.end(), {Product(ExtentsOf(term, rows)), Product(ExtentsOf(term, columns))});
  return nd::Reshape(nd::Transpose(term.x, AxesOf(term, batch + rows + columns)), shape);
}

Term Contract(const Term& left, const Term& right, const Labels& needed) {
  const Term a = Keep(left, needed + right.labels);
  const Term b = Keep(right, needed + left.labels);
  const Labels shared = Filter(a.labels, b.labels, true);
  const Labels batch = Filter(shared, needed, true);
  const Labels inner = Filter(shared, needed, false);
  const Labels rows = Filter(a.labels, shared, false);
  const Labels columns = Filter(b.labels, shared, false);

  const Var x = AsMatrices(a, batch, rows, inner);
  const Var y = AsMatrices(b, batch, inner, columns);
  Shape shape = ExtentsOf(a, batch + rows);
  std::ranges::copy(ExtentsOf(b, columns), std::back_inserter(shape));
  return {nd::Reshape(inner.empty() ? x * y : nd::Matmul(x, y), shape), batch + rows + columns};
}

}  // namespace

Var Einsum(const Vars& x, const std::string& equation) {
  PIR_REQUIRE(x.size() <= kMaxOperands, "einsum takes at most ", kMaxOperands, " operands");
  std::string text = equation;
  std::erase(text, ' ');
  std::vector<Term> terms = ParseTerms(x, text.substr(0, text.find("->")));
  const Labels result = ParseResult(text, terms);
  std::ranges::for_each(terms, MergeRepeats);
  DropBroadcastAxes(terms);

  Term product = terms[0];
  for (size_t i = 1; i < terms.size(); ++i) {
    Labels needed = result;
    for (const Term& later : std::span(terms).subspan(i + 1)) needed += later.labels;
    product = Contract(product, terms[i], needed);
  }
  product = Keep(product, result);
  return nd::Transpose(product.x, AxesOf(product, result));
}

}  // namespace pir::pd
