#include "paddle/formats/legacy/rule.h"

#include <algorithm>
#include <unordered_map>

#include "paddle/common/errors.h"

namespace pir::legacy {

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t begin = 0; (begin = text.find_first_not_of(' ', begin)) != text.npos;) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    pieces.push_back(text.substr(begin, text.find_last_not_of(' ', end - 1) + 1 - begin));
    begin = end + 1;
  }
  return pieces;
}

Pattern::Pattern(std::string_view text, std::string_view legacy_op) {
  const size_t open = text.find('(');
  const size_t close = text.find(')');
  PIR_CHECK(open < close && close != text.npos);
  op = open > 0 ? text.substr(0, open) : legacy_op;
  for (const std::string_view item : Split(text.substr(open + 1, close - open - 1), ',')) {
    if (const size_t equals = item.find('='); equals != item.npos) {
      renames.push_back({item.substr(0, equals), item.substr(equals + 1)});
    } else if (item.starts_with('~')) {
      ignored.push_back(item.substr(1));
    } else {
      operands.push_back(item);
    }
  }
  const size_t arrow = text.find("->", close);
  for (const std::string_view item :
       Split(arrow != text.npos ? text.substr(arrow + 2) : "Out", ',')) {
    results.push_back({item.substr(0, item.find('[')), item.ends_with("[1]")});
  }
}

const Rule* FindRule(std::string_view op) {
  using Table = std::unordered_map<std::string_view, const Rule*>;
  // Never destroyed, since a thread may still be loading when the process exits.
  static const Table& table = *[] {
    auto* table = new Table;
    for (const std::span<const Rule> rules : {MathRules(), TensorRules(), NetworkRules()}) {
      for (const Rule& rule : rules) {
        for (const std::string_view name : Split(rule.ops, ' ')) {
          PIR_CHECK(table->emplace(name, &rule).second);
        }
      }
    }
    return table;
  }();
  const auto found = table.find(op);
  return found != table.end() ? found->second : nullptr;
}

}  // namespace pir::legacy
