// A parsed JSON text, as one flat array of nodes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pir::json {

// A value, followed in memory by all that it holds. The accessors throw InvalidArgument if it is
// not what they expect.
class Node {
 public:
  enum class Kind : uint8_t { kNull, kFalse, kTrue, kNumber, kString, kArray, kObject };

  class Iterator {
   public:
    explicit Iterator(const Node* node) : node_(node) {}
    bool operator==(const Iterator&) const = default;
    const Node& operator*() const { return *node_; }
    void operator++() { node_ = node_->next(); }

   private:
    const Node* node_;
  };

  // Numbers stay text until they are wanted, so each is converted once, and exactly.
  Node(Kind kind, const char* text, uint32_t size) : text_(text), size_(size), kind_(kind) {}

  Kind kind() const { return kind_; }

  std::string_view String() const;
  // These two take a boolean too.
  int64_t Int() const;
  double Float() const;

  // The items of an array.
  Iterator begin() const;
  Iterator end() const { return Iterator(next()); }
  size_t size() const;
  const Node& operator[](size_t index) const;

  // A member of an object. `Find` gives null if there is none.
  const Node* Find(std::string_view key) const;
  const Node& operator[](std::string_view key) const;
  // The member, which is an array, or an empty array.
  const Node& ListAt(std::string_view key) const;

 private:
  friend class Document;

  const Node* next() const { return this + 1 + (kind_ >= Kind::kArray ? size_ : 0); }
  std::string_view Text(Kind kind) const;
  void Expect(Kind kind) const;

  const char* text_;
  uint32_t size_;  // Of the text, or the count of nodes within: for an object, keys and values.
  Kind kind_;
};

class Document {
 public:
  // Throws InvalidArgument.
  explicit Document(std::string text);
  Document(const Document&) = delete;

  const Node& root() const { return nodes_.front(); }

 private:
  class Handler;

  std::string text_;
  std::vector<Node> nodes_;
};

}  // namespace pir::json
