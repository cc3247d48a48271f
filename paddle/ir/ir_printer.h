#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "paddle/ir/attribute.h"
#include "paddle/ir/type.h"
#include "paddle/ir/value.h"

namespace pir {

class Program;
class Region;

// Writes the text that IrParser reads back exactly, whatever the stream's locale or flags.
//
//   printer << '<' << width << ',' << element_type << '>';
class IrPrinter {
 public:
  explicit IrPrinter(std::ostream& os) : os_(os) {}

  // Text is written as it is; a float in the fewest digits that give it back.
  IrPrinter& operator<<(std::string_view text);
  IrPrinter& operator<<(const char* text) { return *this << std::string_view(text); }
  IrPrinter& operator<<(char c);
  IrPrinter& operator<<(bool value) { return *this << (value ? "true" : "false"); }
  IrPrinter& operator<<(int32_t value) { return *this << int64_t{value}; }
  IrPrinter& operator<<(uint32_t value) { return *this << uint64_t{value}; }
  IrPrinter& operator<<(int64_t value);
  IrPrinter& operator<<(uint64_t value);
  IrPrinter& operator<<(float value);
  IrPrinter& operator<<(double value);
  IrPrinter& operator<<(Type type);
  IrPrinter& operator<<(Attribute attribute);
  IrPrinter& operator<<(Value value);

  // `[a,b]`
  template <typename T>
  IrPrinter& operator<<(const std::vector<T>& items) {
    return (*this << '[').Join(items, ",") << ']';
  }
  template <typename T>
  IrPrinter& Join(const std::vector<T>& items, std::string_view separator) {
    for (size_t i = 0; i < items.size(); ++i) *this << (i > 0 ? separator : "") << items[i];
    return *this;
  }

  // Quoted and escaped.
  void PrintString(std::string_view text);
  void PrintAttributeMap(const AttributeMap& attributes);

  void PrintProgram(const Program& program);
  void PrintOperation(const Operation& op);
  // `"name" (operands) {attributes} : (types) -> types`, then the regions.
  void PrintGeneralOperation(const Operation& op);
  void PrintRegion(const Region& region);

 private:
  std::string NewName(Value value);
  void PrintBlockArguments(const Block& block);
  void PrintBlock(const Block& block);
  void NewLine();

  std::ostream& os_;
  int depth_ = 0;
  std::unordered_map<Value, std::string> names_;
  std::unordered_map<std::string, size_t> keyword_counts_;
  size_t num_results_ = 0;
  size_t num_arguments_ = 0;
};

}  // namespace pir
