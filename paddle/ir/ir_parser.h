#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "paddle/common/function_ref.h"
#include "paddle/ir/attribute.h"
#include "paddle/ir/type.h"
#include "paddle/ir/value.h"

namespace pir {

class Program;
class Region;
struct OperationArgument;

// Reads the text that IrPrinter writes. Every method first skips spaces and `//` comments. A fault
// throws InvalidArgument, with a message that starts with `line L, column C`.
class IrParser {
 public:
  // How deep regions, types and attributes may nest, all told.
  static constexpr int kMaxNesting = 128;

  // `text` must outlive the parser.
  IrParser(IrContext* context, std::string_view text);

  IrContext* ir_context() const { return context_; }

  // Reads the whole text, and verifies the program.
  std::unique_ptr<Program> ParseProgram();

  Type ParseType();
  Attribute ParseAttribute();

  // Whether `token` is next. A token that ends in a letter or digit matches only a whole word.
  bool Peek(std::string_view token);
  // Skips `token` if it is next.
  bool Consume(std::string_view token);
  void Expect(std::string_view token);
  void ExpectEnd();

  // Letters, digits, `_` and `.`.
  std::string_view ParseIdentifier();
  std::string ParseString();
  bool ParseBool();
  // T is int32_t, int64_t, uint64_t, float or double.
  template <typename T>
  T ParseNumber();
  int64_t ParseInteger();
  // `[1,2]`
  std::vector<int64_t> ParseIntegerList();
  // `-1x8x`, or nothing.
  std::vector<int64_t> ParseDims();
  // `open`, any number of items with commas between them, and `close`.
  void ParseList(std::string_view open, std::string_view close, FunctionRef<void()> parse_item);

  // For custom op forms.
  Value ParseValue();
  AttributeMap ParseAttributeMap();
  void ParseRegion(Region& region);

  // Throws, placing the fault at the start of the last thing read or looked for.
  [[noreturn]] void Fail(std::string_view message) const;

 private:
  class Nested;

  void SkipSpace();
  bool ConsumeChar(char c);
  std::string_view TakeWord();
  uint64_t ParseHex(size_t digits);
  [[noreturn]] void FailExpecting(std::string_view what);
  [[noreturn]] void FailAt(size_t position, std::string_view message) const;
  std::string Place(size_t position) const;
  void PlaceErrorsAt(size_t position, FunctionRef<void()> action) const;

  Dialect& ResolveDialect(std::string_view& name) const;
  std::string_view ParseValueName(std::string* keyword = nullptr);
  void Define(std::string_view name, Value value);
  void ParseBlock(Block& block);
  void ParseBlockArguments(Block& block);
  void ParseOperation(Block& block);
  void ParseGeneralOperation(OperationArgument& argument, size_t num_results);

  IrContext* context_;
  std::string_view text_;
  size_t position_ = 0;
  size_t token_start_ = 0;
  int depth_ = 0;
  std::unordered_map<std::string_view, Value> values_;  // Those in scope.
  std::vector<std::string_view> defined_;               // Their names, oldest first.
  std::unordered_map<const Operation*, size_t> op_positions_;
};

}  // namespace pir
