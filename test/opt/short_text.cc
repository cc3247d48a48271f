#include "test/opt/short_text.h"

#include <iterator>
#include <regex>
#include <sstream>

#include "paddle/dialect/pd_kernel/kernel_dialect.h"

namespace pir {
namespace {

class ShortPrinter {
 public:
  std::string Print(const Block& block, const std::string& indent) {
    static const std::regex kNoise(
        R"(\((Int\d+|Double|pd_\w+\.\w+|prim\.Dim|cinn_runtime\.Kernel)\)|")");
    std::string text;
    for (const Operation& op : block) {
      text += indent;
      if (op.num_results() > 0) text += Names(op.results()).substr(1) + " = ";
      text += op.name() + Names(op.operands_source());
      for (const auto& [key, value] : op.attributes()) {
        if (key == "name" || key == "parameter_name" || key == "origin_id" || key == "kernel_name")
          continue;
        text += " " + key + "=" + std::regex_replace(StrCat(value), kNoise, "");
      }
      if (op.num_results() > 0) text += " :";
      for (const Type type : op.result_types()) text += " " + TypeText(WithoutPlace(type));
      for (const Block* nested : op.blocks()) {
        text += " {" + Names(nested->args()) + "\n";
        text += Print(*nested, indent + "  ") + indent + "}";
      }
      text += "\n";
    }
    return text;
  }

 private:
  static std::string TypeText(Type type) {
    if (auto dense = type.dyn_cast<DenseTensorType>()) {
      return StrCat(dense.data_type(), "[", StrJoin(dense.dims(), ","), "]");
    }
    const auto exact = type.dyn_cast<SymbolicTensorType>();
    return exact ? StrCat(DataTypeOf(type), "[", StrJoin(exact.shape(), ","), "]") : StrCat(type);
  }

  std::string Names(const Values& values) {
    std::string text;
    for (const Value value : values) {
      text += value ? StrCat(" %", numbers_.emplace(value, numbers_.size()).first->second) : " _";
    }
    return text;
  }

  std::unordered_map<Value, size_t> numbers_;
};

// The numbers in `[1,2]`.
template <typename T>
std::vector<T> ParseList(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '[' || c == ','; }, ' ');
  std::istringstream items(text);
  return {std::istream_iterator<T>(items), {}};
}

Argument ParseAttribute(const std::string& text) {
  const bool real = text.find('.') != std::string::npos;
  if (text[0] == '[') return real ? Argument(ParseList<double>(text)) : ParseList<int64_t>(text);
  if (!isalpha(text[0])) return real ? Argument(std::stod(text)) : int64_t{std::stoll(text)};
  if (text == "true" || text == "false") return text == "true";
  const std::optional<DataType> dtype = ParseDataType(text);
  return dtype ? Argument(*dtype) : text;
}

}  // namespace

std::string ShortText(const Program& program) { return ShortPrinter().Print(*program.block(), ""); }

void ShortTextTest::Parse(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) ParseLine(line);
}

void ShortTextTest::ParseLine(const std::string& line) {
  std::istringstream stream(line);
  const Strings words(std::istream_iterator<std::string>(stream), {});
  if (words.at(0) == "}") {
    Operation* parent = builder.block()->GetParentOp();
    builder.SetInsertionPointToBlockEnd(words.size() > 1 ? &parent->region(1).front()
                                                         : parent->GetParent());
    return;
  }
  const auto equals = std::ranges::find(words, "=");
  const auto name = equals == words.end() ? words.begin() : equals + 1;
  const auto brace = std::ranges::find(words, "{");
  Values operands;
  Attributes attributes;
  std::vector<Type> types;
  for (const std::string& word : std::span(name + 1, brace)) {
    if (word[0] == '%') {
      operands.push_back(values_.at(word));
    } else if (const size_t key = word.find('='); key != std::string::npos) {
      attributes.emplace_back(word.substr(0, key), ParseAttribute(word.substr(key + 1)));
    } else if (const size_t dims = word.find('['); dims != std::string::npos) {
      types.push_back(builder.tensor_type(ParseDataType(word.substr(0, dims)).value(),
                                          ParseList<int64_t>(word.substr(dims))));
    }
  }
  Operation* op = Create(*name, operands, attributes, types);
  for (int i = 0; i + 1 < name - words.begin(); ++i) values_[words[i]] = op->result(i);
  if (brace == words.end()) return;
  Block& block = op->region(0).front();
  for (size_t i = 0; i < block.args_size(); ++i) values_[brace[i + 1]] = block.arg(i);
  builder.SetInsertionPointToBlockEnd(&block);
}

Operation* ShortTextTest::Create(const std::string& name, const Values& operands,
                                 const Attributes& attributes, const std::vector<Type>& types) {
  const std::string label = StrCat("t", program.num_ops());
  if (name == "pd_op.data") {
    builder.Build<pd::DataOp>(label, types.at(0));
  } else if (name == "builtin.parameter") {
    const Meta meta = MetaOf(types.at(0));
    Weight(label, RandomQuarters(random, meta.dtype, ToInts(meta.shape)));
  } else if (name == "builtin.combine") {
    Combine(operands);
  } else if (name == "pd_op.fetch") {
    for (size_t i = 0; i < operands.size(); ++i) Output(operands[i], StrCat(label, "_", i));
  } else if (name == "cf.yield") {
    builder.Build<YieldOp>(operands);
  } else if (name == "pd_op.if") {
    builder.Build<pd::IfOp>(operands.at(0), types);
  } else if (name == "pd_op.while") {
    builder.Build<pd::WhileOp>(operands.at(0), Values(operands.begin() + 1, operands.end()));
  } else {
    const Value result = name.starts_with("prim.")
                             ? Op(name, operands, attributes)
                             : Call(name.substr(name.find('.') + 1), operands, attributes);
    if (!types.empty()) result.set_type(types[0]);
  }
  return &builder.block()->back();
}

}  // namespace pir
