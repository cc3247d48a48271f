// The half of IrParser that reads words, numbers and strings, and reports faults.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "paddle/common/errors.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_text.h"

namespace pir {
namespace {

constexpr size_t kNone = std::string_view::npos;

// An error that has its line and column already.
class PlacedError : public InvalidArgument {
  using InvalidArgument::InvalidArgument;
};

std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace

IrParser::IrParser(IrContext* context, std::string_view text)
    : context_(context), text_(WithoutByteOrderMark(text)) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    Fail("the text is UTF-16; save it as UTF-8");
  }
}

std::string IrParser::Place(size_t position) const {
  std::string_view before = text_.substr(0, position);
  std::string_view line = before.substr(before.rfind('\n') + 1);
  return StrCat("line ", std::ranges::count(before, '\n') + 1, ", column ",
                std::ranges::count_if(line, StartsCharacter) + 1);
}

void IrParser::FailAt(size_t position, std::string_view message) const {
  Throw<PlacedError>(Place(position), ": ", message);
}

void IrParser::Fail(std::string_view message) const { FailAt(token_start_, message); }

void IrParser::FailExpecting(std::string_view what) {
  constexpr size_t kMaxQuoted = 20;
  SkipSpace();
  if (position_ == text_.size()) Fail(StrCat("expected ", what, ", but the text ends"));
  std::string_view rest = text_.substr(position_, kMaxQuoted);
  auto end = std::ranges::find_if(rest, [](char c) { return c <= ' ' || c > '~'; });
  if (end == rest.begin()) Fail(StrCat("expected ", what, ", but found byte ", rest[0] & 0xFF));
  Fail(StrCat("expected ", what, ", but found '", std::string_view(rest.begin(), end), "'"));
}

void IrParser::PlaceErrorsAt(size_t position, FunctionRef<void()> action) const {
  try {
    action();
  } catch (const PlacedError&) {
    throw;
  } catch (const Error& error) {
    FailAt(position, error.what());
  }
}

void IrParser::SkipSpace() {
  while (true) {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    if (!text_.substr(position_).starts_with("//")) break;
    position_ = text_.find('\n', position_);
  }
  token_start_ = position_;
}

bool IrParser::ConsumeChar(char c) {
  bool found = position_ < text_.size() && text_[position_] == c;
  position_ += found;
  return found;
}

std::string_view IrParser::TakeWord() {
  size_t start = position_;
  while (position_ < text_.size() && text::IsWordChar(text_[position_])) ++position_;
  return text_.substr(start, position_ - start);
}

bool IrParser::Peek(std::string_view token) {
  SkipSpace();
  std::string_view rest = text_.substr(position_);
  if (!rest.starts_with(token)) return false;
  if (token.empty() || rest.size() == token.size()) return true;
  return !text::IsWordChar(token.back()) || !text::IsWordChar(rest[token.size()]);
}

bool IrParser::Consume(std::string_view token) {
  if (!Peek(token)) return false;
  position_ += token.size();
  return true;
}

void IrParser::Expect(std::string_view token) {
  if (!Consume(token)) FailExpecting(StrCat("'", token, "'"));
}

void IrParser::ExpectEnd() {
  SkipSpace();
  if (position_ < text_.size()) FailExpecting("the end of the text");
}

std::string_view IrParser::ParseIdentifier() {
  SkipSpace();
  std::string_view word = TakeWord();
  if (word.empty()) FailExpecting("a name");
  return word;
}

uint64_t IrParser::ParseHex(size_t digits) {
  std::string_view hex = text_.substr(position_, digits);
  uint64_t value = 0;
  if (std::from_chars(hex.begin(), hex.end(), value, 16).ptr - hex.begin() != digits) {
    FailAt(position_, StrCat("expected ", digits, " hexadecimal digits"));
  }
  position_ += digits;
  return value;
}

std::string IrParser::ParseString() {
  Expect("\"");
  std::string value;
  while (!ConsumeChar('"')) {
    if (position_ + 1 >= text_.size() || text_[position_] == '\n') Fail("the string is not closed");
    if (!ConsumeChar('\\')) {
      value += text_[position_++];
    } else if (ConsumeChar('x')) {
      value += static_cast<char>(ParseHex(2));
    } else {
      size_t escape = text::kEscapes.find(text_[position_++]);
      if (escape == kNone) FailAt(position_ - 2, "unknown escape sequence");
      value += text::kEscaped[escape];
    }
  }
  return value;
}

bool IrParser::ParseBool() {
  if (Consume("true")) return true;
  if (!Consume("false")) FailExpecting("'true' or 'false'");
  return false;
}

template <typename T>
T IrParser::ParseNumber() {
  SkipSpace();
  std::string_view rest = text_.substr(position_);
  if constexpr (std::is_floating_point_v<T>) {
    // from_chars promises nothing about the bits of a NaN.
    constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
    if (Consume("nan")) return kNan;
    if (Consume("-nan")) return std::copysign(kNan, -1);
    if (rest.starts_with("0x")) {
      position_ += 2;
      using Bits = decltype(detail::Unwrap(T()));
      return std::bit_cast<T>(static_cast<Bits>(ParseHex(2 * sizeof(T))));
    }
  }
  T value{};
  auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
  if (error == std::errc::result_out_of_range) Fail("the number is out of range");
  if (error != std::errc()) FailExpecting(std::is_integral_v<T> ? "an integer" : "a number");
  position_ += end - rest.begin();
  return value;
}

template int32_t IrParser::ParseNumber();
template int64_t IrParser::ParseNumber();
template uint64_t IrParser::ParseNumber();
template float IrParser::ParseNumber();
template double IrParser::ParseNumber();

int64_t IrParser::ParseInteger() { return ParseNumber<int64_t>(); }

std::vector<int64_t> IrParser::ParseIntegerList() {
  std::vector<int64_t> values;
  ParseList("[", "]", [&] { values.push_back(ParseInteger()); });
  return values;
}

std::vector<int64_t> IrParser::ParseDims() {
  std::vector<int64_t> dims;
  while (Peek("-") || (position_ < text_.size() && text::IsDigit(text_[position_]))) {
    dims.push_back(ParseInteger());
    SkipSpace();
    if (!ConsumeChar('x')) FailExpecting("'x'");
  }
  return dims;
}

void IrParser::ParseList(std::string_view open, std::string_view close,
                         FunctionRef<void()> parse_item) {
  Expect(open);
  if (Consume(close)) return;
  do {
    parse_item();
  } while (Consume(","));
  if (!Consume(close)) FailExpecting(StrCat("',' or '", close, "'"));
}

}  // namespace pir
