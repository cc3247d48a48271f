#include "paddle/dialect/prim/reshape_groups.h"

#include <algorithm>
#include <span>
#include <utility>

namespace pir::prim {
namespace {

using Axes = std::span<const int>;

std::vector<int> NonUnitAxes(const Shape& shape) {
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (shape[axis] != 1) axes.push_back(axis);
  }
  return axes;
}

// The lengths of the shortest prefixes that have equal products, or zeros.
std::pair<size_t, size_t> MatchPrefixes(const Shape& from, Axes a, const Shape& to, Axes b) {
  Dim left = 1;
  for (size_t i = 0; i < a.size(); ++i) {
    left *= from[a[i]];
    Dim right = 1;
    for (size_t j = 0; j < b.size(); ++j) {
      right *= to[b[j]];
      if (left == right) return {i + 1, j + 1};
    }
  }
  return {0, 0};
}

// Moves the groups that can be proved from the front of the two lists.
std::vector<ReshapeGroup> TakeGroups(const Shape& from, std::vector<int>& a, const Shape& to,
                                     std::vector<int>& b) {
  std::vector<ReshapeGroup> groups;
  while (true) {
    const auto [i, j] = MatchPrefixes(from, a, to, b);
    if (i == 0) return groups;
    groups.push_back({{a.begin(), a.begin() + i}, {b.begin(), b.begin() + j}});
    a.erase(a.begin(), a.begin() + i);
    b.erase(b.begin(), b.begin() + j);
  }
}

void Reverse(ReshapeGroup& group) {
  std::ranges::reverse(group.from);
  std::ranges::reverse(group.to);
}

}  // namespace

std::vector<ReshapeGroup> ReshapeGroups(const Shape& from, const Shape& to) {
  // Sizes that are equal only by a guard cannot be matched, so work inwards from both ends. What
  // is left in the middle is equal because the wholes are.
  ReshapeGroup middle{NonUnitAxes(from), NonUnitAxes(to)};
  std::vector<ReshapeGroup> groups = TakeGroups(from, middle.from, to, middle.to);
  Reverse(middle);
  std::vector<ReshapeGroup> last = TakeGroups(from, middle.from, to, middle.to);
  if (!middle.from.empty() || !middle.to.empty()) last.push_back(middle);
  for (auto group = last.rbegin(); group != last.rend(); ++group) {
    Reverse(*group);
    groups.push_back(*group);
  }
  return groups;
}

}  // namespace pir::prim
