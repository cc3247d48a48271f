#include "paddle/formats/json/json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "paddle/common/errors.h"
#include "paddle/formats/limits.h"

namespace pir::json {
namespace {

std::string_view Describe(Node::Kind kind) {
  constexpr std::array kNames = {"null",     "false",    "true",     "a number",
                                 "a string", "an array", "an object"};
  return kNames[static_cast<size_t>(kind)];
}

template <typename T>
std::optional<T> Convert(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

void Node::Expect(Kind kind) const {
  PIR_REQUIRE(kind_ == kind, "expected ", Describe(kind), ", not ", Describe(kind_));
}

std::string_view Node::Text(Kind kind) const {
  Expect(kind);
  return {text_, size_};
}

std::string_view Node::String() const { return Text(Kind::kString); }

int64_t Node::Int() const {
  if (kind_ == Kind::kFalse || kind_ == Kind::kTrue) return kind_ == Kind::kTrue;
  const std::string_view text = Text(Kind::kNumber);
  if (const auto integer = Convert<int64_t>(text)) return *integer;
  // JavaScript and jq pass numbers through a double, which rounds a slice's open end up to 2^63.
  const double real = Float();
  PIR_REQUIRE(std::trunc(real) == real && std::abs(real) <= 0x1p63,
              "expected a 64-bit integer, not ", text.substr(0, 40));
  return real == 0x1p63 ? INT64_MAX : static_cast<int64_t>(real);
}

double Node::Float() const {
  if (kind_ == Kind::kFalse || kind_ == Kind::kTrue) return kind_ == Kind::kTrue;
  const std::string_view text = Text(Kind::kNumber);
  const auto real = Convert<double>(text);
  PIR_REQUIRE(real, "the number ", text.substr(0, 40), " is out of range");
  return *real;
}

Node::Iterator Node::begin() const {
  Expect(Kind::kArray);
  return Iterator(this + 1);
}

size_t Node::size() const {
  size_t count = 0;
  for (Iterator item = begin(); item != end(); ++item) ++count;
  return count;
}

const Node& Node::operator[](size_t index) const {
  size_t position = 0;
  for (const Node& item : *this) {
    if (position++ == index) return item;
  }
  Throw("an array has ", position, " items, but needs at least ", index + 1);
}

const Node* Node::Find(std::string_view key) const {
  Expect(Kind::kObject);
  for (const Node* name = this + 1; name != next(); name = name[1].next()) {
    if (std::string_view(name->text_, name->size_) == key) return name + 1;
  }
  return nullptr;
}

const Node& Node::operator[](std::string_view key) const {
  const Node* member = Find(key);
  PIR_REQUIRE(member != nullptr, "an object lacks the key \"", key, '"');
  return *member;
}

const Node& Node::ListAt(std::string_view key) const {
  static const Node kEmpty(Kind::kArray, nullptr, 0);
  const Node* member = Find(key);
  return member != nullptr ? *member : kEmpty;
}

// Receives RapidJSON's events. To refuse deep nesting here also bounds the parser's recursion.
class Document::Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
 public:
  using Kind = Node::Kind;

  explicit Handler(std::vector<Node>& nodes) : nodes_(nodes) {}

  bool Null() { return Add(Kind::kNull); }
  bool Bool(bool value) { return Add(value ? Kind::kTrue : Kind::kFalse); }
  bool RawNumber(const char* text, uint32_t size, bool) { return Add(Kind::kNumber, text, size); }
  bool String(const char* text, uint32_t size, bool) { return Add(Kind::kString, text, size); }
  bool StartArray() { return Open(Kind::kArray); }
  bool StartObject() { return Open(Kind::kObject); }
  bool EndArray(uint32_t) { return Close(); }
  bool EndObject(uint32_t) { return Close(); }

 private:
  bool Add(Kind kind, const char* text = nullptr, uint32_t size = 0) {
    nodes_.emplace_back(kind, text, size);
    return true;
  }

  bool Open(Kind kind) {
    if (depth_ == kMaxJsonDepth) return false;
    open_[depth_++] = nodes_.size();
    return Add(kind);
  }

  bool Close() {
    const uint32_t index = open_[--depth_];
    nodes_[index].size_ = nodes_.size() - index - 1;
    return true;
  }

  std::vector<Node>& nodes_;
  std::array<uint32_t, kMaxJsonDepth> open_;
  int depth_ = 0;
};

Document::Document(std::string text) : text_(std::move(text)) {
  nodes_.reserve(text_.size() / 4);  // Paddle's own files have a node for every five bytes or so.
  Handler handler(nodes_);
  rapidjson::InsituStringStream stream(text_.data());
  const rapidjson::ParseResult result = rapidjson::Reader().Parse < rapidjson::kParseInsituFlag |
                                        rapidjson::kParseNumbersAsStringsFlag > (stream, handler);
  PIR_REQUIRE(result.Code() != rapidjson::kParseErrorTermination, "the JSON is nested more than ",
              kMaxJsonDepth, " deep");
  PIR_REQUIRE(!result.IsError(), "the JSON is cut short or damaged at byte ", result.Offset(),
              " of ", text_.size(), ": ", rapidjson::GetParseError_En(result.Code()));
}

}  // namespace pir::json
