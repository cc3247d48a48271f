#include "paddle/ir/ir_printer.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <ostream>

#include "paddle/ir/dialect.h"
#include "paddle/ir/ir_text.h"
#include "paddle/ir/operation.h"
#include "paddle/ir/program.h"

namespace pir {
namespace {

template <typename T, typename... Options>
std::string ToChars(T value, Options... options) {
  char buffer[32];
  return {buffer, std::to_chars(buffer, std::end(buffer), value, options...).ptr};
}

// A NaN with a payload has no decimal form, so it is written as its bits.
template <typename T>
std::string FloatText(T value) {
  bool has_payload =
      std::isnan(value) && !KeysEqual(std::abs(value), std::numeric_limits<T>::quiet_NaN());
  return has_payload ? "0x" + ToChars(detail::Unwrap(value), 16) : ToChars(value);
}

std::string Quote(std::string_view raw) {
  std::string quoted = "\"";
  for (unsigned char c : raw) {
    if (size_t i = text::kEscaped.find(c); i != std::string_view::npos) {
      quoted += {'\\', text::kEscapes[i]};
    } else if (c < ' ' || c == 0x7f) {
      quoted += (c < 16 ? "\\x0" : "\\x") + ToChars(c, 16);
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

std::string WordOrQuoted(std::string_view name) {
  bool is_word = !name.empty() && std::ranges::all_of(name, text::IsWordChar);
  return is_word ? std::string(name) : Quote(name);
}

}  // namespace

IrPrinter& IrPrinter::operator<<(std::string_view text) {
  os_.write(text.data(), text.size());
  return *this;
}

IrPrinter& IrPrinter::operator<<(char c) { return *this << std::string_view(&c, 1); }
IrPrinter& IrPrinter::operator<<(int64_t value) { return *this << ToChars(value); }
IrPrinter& IrPrinter::operator<<(uint64_t value) { return *this << ToChars(value); }
IrPrinter& IrPrinter::operator<<(float value) { return *this << FloatText(value); }
IrPrinter& IrPrinter::operator<<(double value) { return *this << FloatText(value); }

IrPrinter& IrPrinter::operator<<(Type type) {
  if (!type) return *this << text::kNullType;
  type.dialect().PrintType(type, *this);
  return *this;
}

IrPrinter& IrPrinter::operator<<(Attribute attribute) {
  if (!attribute) return *this << text::kNullAttribute;
  attribute.dialect().PrintAttribute(attribute, *this);
  return *this;
}

IrPrinter& IrPrinter::operator<<(Value value) {
  if (!value) return *this << text::kNullValue;
  auto [it, is_new] = names_.try_emplace(value);
  if (is_new) it->second = NewName(value);
  return *this << it->second;
}

std::string IrPrinter::NewName(Value value) {
  auto argument = value.dyn_cast<BlockArgument>();
  if (!argument) return "%" + ToChars(num_results_++);
  if (!argument.is_kwarg()) return "%arg_" + ToChars(num_arguments_++);
  std::string name = std::string(text::kKwargPrefix) + WordOrQuoted(argument.keyword());
  size_t namesakes = keyword_counts_[name]++;
  return namesakes == 0 ? name : name + "#" + ToChars(namesakes);
}

void IrPrinter::PrintString(std::string_view text) { *this << Quote(text); }

void IrPrinter::PrintAttributeMap(const AttributeMap& attributes) {
  *this << '{';
  std::string_view separator;
  for (const auto& [key, value] : attributes) {
    *this << std::exchange(separator, ",") << WordOrQuoted(key) << ':' << value;
  }
  *this << '}';
}

void IrPrinter::PrintProgram(const Program& program) {
  PrintRegion(program.module_op()->region(0));
  *this << '\n';
}

void IrPrinter::PrintOperation(const Operation& op) {
  (*this << '(').Join(op.results(), ", ") << ") = ";
  if (!op.dialect()) return PrintGeneralOperation(op);
  op.dialect()->PrintOperation(op, *this);
}

void IrPrinter::PrintGeneralOperation(const Operation& op) {
  std::vector<Value> operands = op.operands_source();
  PrintString(op.name());
  (*this << " (").Join(operands, ", ") << ") ";
  PrintAttributeMap(op.attributes());
  (*this << " : (").Join(TypesOf(operands), ", ") << ") -> ";
  Join(op.result_types(), ", ") << (op.num_results() == 0 ? "()" : "");
  for (const Region& region : op.regions()) {
    *this << ' ';
    PrintRegion(region);
  }
}

void IrPrinter::PrintRegion(const Region& region) {
  *this << '{';
  ++depth_;
  for (const Block& block : region) PrintBlock(block);
  --depth_;
  if (!region.empty()) NewLine();
  *this << '}';
}

void IrPrinter::PrintBlock(const Block& block) {
  // The header lists the arguments, and shows where a block starts if its ops do not.
  bool has_arguments = !block.args().empty() || !block.kwargs().empty();
  if (has_arguments || block.empty() || &block != &block.GetParent()->front()) {
    NewLine();
    PrintBlockArguments(block);
  }
  for (const Operation& op : block) {
    NewLine();
    PrintOperation(op);
  }
}

void IrPrinter::PrintBlockArguments(const Block& block) {
  std::vector<Value> arguments = block.args();
  for (const auto& [keyword, value] : block.kwargs()) arguments.push_back(value);
  *this << "^(";
  std::string_view separator;
  for (Value argument : arguments) {
    *this << std::exchange(separator, ", ") << argument << ": " << argument.type();
    const AttributeMap& attributes = argument.dyn_cast<BlockArgument>().attributes();
    if (!attributes.empty()) (*this << ' ').PrintAttributeMap(attributes);
  }
  *this << ')';
}

void IrPrinter::NewLine() { *this << '\n' << std::string(4 * depth_, ' '); }

std::ostream& operator<<(std::ostream& os, Type type) {
  IrPrinter(os) << type;
  return os;
}

std::ostream& operator<<(std::ostream& os, Attribute attribute) {
  IrPrinter(os) << attribute;
  return os;
}

void Operation::Print(std::ostream& os) const { IrPrinter(os).PrintOperation(*this); }

std::ostream& operator<<(std::ostream& os, const Operation& op) {
  op.Print(os);
  return os;
}

}  // namespace pir
