#pragma once

#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "paddle/ir/value.h"

namespace pir {

class Region;

// Arguments and an ordered list of ops, all of which it owns. Inserting, erasing and moving an op
// take near-constant time.
class Block {
 public:
  // Like a std::list iterator, it is valid until its own op is erased. To erase or move ops on
  // the way, loop over `ops()`.
  class Iterator {
   public:
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = Operation;
    using difference_type = std::ptrdiff_t;
    using pointer = Operation*;
    using reference = Operation&;

    Iterator() = default;
    Iterator(const Block* block, Operation* op) : block_(block), op_(op) {}

    bool operator==(const Iterator& other) const { return op_ == other.op_; }
    Operation& operator*() const { return *op_; }
    Operation* operator->() const { return op_; }
    Operation* get() const { return op_; }  // Null at the end.

    Iterator& operator++();
    Iterator& operator--();
    Iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
    Iterator operator--(int) { return std::exchange(*this, std::prev(*this)); }

   private:
    const Block* block_ = nullptr;
    Operation* op_ = nullptr;
  };
  using KwargMap = std::map<std::string, Value, std::less<>>;

  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  Region* GetParent() const { return parent_; }
  Operation* GetParentOp() const;

  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  Iterator begin() const { return {this, first_}; }
  Iterator end() const { return {this, nullptr}; }
  std::reverse_iterator<Iterator> rbegin() const { return std::reverse_iterator(end()); }
  std::reverse_iterator<Iterator> rend() const { return std::reverse_iterator(begin()); }
  Operation& front() const;
  Operation& back() const;

  // A copy of the list.
  std::vector<Operation*> ops() const;
  // The last op if it has TerminatorTrait, else null.
  Operation* terminator() const;

  // These take over an op that is in no block.
  Iterator insert(Iterator position, Operation* op);
  void push_back(Operation* op) { insert(end(), op); }
  void push_front(Operation* op) { insert(begin(), op); }

  // Destroys the op, whose results must be unused, and returns the next position.
  Iterator erase(Iterator position);
  void pop_back();
  // Destroys all the ops.
  void clear();
  // Unlinks the op and hands it to the caller.
  Operation* Take(Operation* op);

  // Positional arguments. Only an unused argument can be erased.
  const std::vector<Value>& args() const { return args_; }
  size_t args_size() const { return args_.size(); }
  Value arg(size_t index) const;
  Value AddArg(Type type);
  void AddArgs(const std::vector<Type>& types);
  void EraseArg(size_t index);

  // Keyword arguments.
  const KwargMap& kwargs() const { return kwargs_; }
  Value kwarg(std::string_view keyword) const;
  Value AddKwarg(std::string_view keyword, Type type);
  void EraseKwarg(std::string_view keyword);

 private:
  friend class Operation;
  friend class Region;

  static void AssignOrder(Operation* op);

  Region* parent_ = nullptr;
  Operation* first_ = nullptr;
  Operation* last_ = nullptr;
  size_t size_ = 0;
  std::vector<Value> args_;
  KwargMap kwargs_;
};

}  // namespace pir
