#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <utility>

#include "test/gpu/stand_in/ptx.h"
#include "test/gpu/stand_in/stand_in.h"

namespace pir::stand_in {
namespace {

using Kind = Instruction::Kind;
using Space = Instruction::Space;

std::vector<std::string_view> Tokenize(std::string_view text) {
  const auto is_word = [](char c) {
    return std::isalnum(c) != 0 || std::string_view("_$%.-").find(c) != std::string_view::npos;
  };
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    size_t length = 1;
    if (text.starts_with("//")) {
      length = std::min(text.find('\n'), text.size());
    } else if (std::isspace(text[0]) == 0) {
      if (is_word(text[0])) length = std::ranges::find_if_not(text, is_word) - text.begin();
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

std::optional<Type> ParseType(std::string_view word) {
  if (word == "pred") return Type{'p', 1};
  if (word.size() < 2 || std::string_view("bsuf").find(word[0]) == std::string_view::npos ||
      std::isdigit(word[1]) == 0)
    return std::nullopt;
  size_t digits = 0;
  const int bits = std::stoi(std::string(word.substr(1)), &digits);
  STAND_IN_RULE(digits + 1 == word.size(), word, " is not modelled");
  return Type{word[0], bits};
}

// 0f and 0d start the bits of floats.
uint64_t ParseNumber(std::string_view word) {
  if (word.starts_with("0f") || word.starts_with("0d"))
    return std::stoull(std::string(word.substr(2)), nullptr, 16);
  return std::stoull(std::string(word), nullptr, 0);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(Tokenize(text)) { StartKernel(); }

  std::vector<Kernel> ParseModule() {
    std::vector<Kernel> kernels;
    while (next_ < tokens_.size()) {
      const std::string_view token = Next();
      STAND_IN_RULE(token != ".func" && token != ".extern", "not modelled");
      if (token == ".shared") ParseShared();  // It goes with the next kernel.
      if (token == ".entry") kernels.push_back(ParseKernel());
    }
    return kernels;
  }

 private:
  std::string_view Next() { return tokens_.at(next_++); }
  bool Accept(std::string_view token) { return tokens_.at(next_) == token && ++next_ != 0; }
  void Expect(std::string_view token) {
    STAND_IN_RULE(Accept(token), token, " before ", tokens_[next_]);
  }
  void SkipPast(std::string_view token) {
    while (Next() != token) {
    }
  }

  void StartKernel() {
    kernel_ = {.instructions = std::make_shared<std::vector<Instruction>>(),
               .registers = std::make_shared<std::vector<uint64_t>>(Kernel::kSpecials)};
    names_ = {
        {"%tid.x", Kernel::kThread}, {"%ctaid.x", Kernel::kBlock}, {"%laneid", Kernel::kLane}};
  }

  Kernel ParseKernel() {
    kernel_.name = Next();
    for (Expect("("); !Accept(")"); Accept(",")) {
      Expect(".param");
      Expect(".u64");
      Define(Next(), sizeof(uint64_t) * kernel_.parameters++);
    }
    if (Accept(".maxntid")) kernel_.max_threads = ParseNumber(Next());
    SkipPast("{");
    std::map<std::string_view, size_t> labels;
    for (int depth = 1; depth > 0;) {
      if (Accept("{") || Accept("}")) {
        depth += tokens_[next_ - 1] == "{" ? 1 : -1;
      } else if (Accept(".reg") || Accept(".pragma")) {
        SkipPast(";");
      } else if (Accept(".shared")) {
        ParseShared();
      } else if (tokens_.at(next_ + 1) == ":") {
        labels[Next()] = kernel_.instructions->size();
        Expect(":");
      } else {
        kernel_.instructions->push_back(ParseInstruction());
      }
    }
    for (const auto& [branch, label] : std::exchange(branches_, {}))
      (*kernel_.instructions)[branch].offset = labels.at(label);
    Kernel kernel = kernel_;
    StartKernel();
    return kernel;
  }

  void ParseShared() {
    Expect(".align");
    const size_t alignment = ParseNumber(Next());
    // Never better aligned than it was declared.
    const size_t start = (kernel_.shared_bytes + alignment - 1) / alignment * alignment | alignment;
    const size_t element = ParseType(Next().substr(1)).value().bits / 8;
    Define(Next(), start);
    kernel_.shared_bytes = start + element * (Accept("[") ? ParseNumber(Next()) : 1);
    SkipPast(";");
  }

  int Define(std::string_view name, uint64_t value) {
    kernel_.registers->push_back(value);
    return names_[name] = static_cast<int>(kernel_.registers->size()) - 1;
  }

  int ParseRegister() {
    const std::string_view name = Next();
    if (const auto known = names_.find(name); known != names_.end()) return known->second;
    if (std::isdigit(name[0]) != 0 || name[0] == '-') return Define(name, ParseNumber(name));
    STAND_IN_RULE(name.find('.') == std::string_view::npos, name, " is not modelled");
    return Define(name, 0xdeadbeefdeadbeef);
  }

  void ParseOpcode(std::string_view word, Instruction& instruction) {
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      end = word.find('.', start);
      const std::string_view part = word.substr(start, end - start);
      if (start == 0) {
        instruction.name = part;
      } else if (const std::optional<Type> type = ParseType(part)) {
        instruction.type = *type;
        if (instruction.result.bits == 0) instruction.result = *type;
      } else {
        instruction.modifiers.emplace_back(part);
      }
    }
    static const std::map<std::string_view, Kind> kKinds = {
        {"ld", Kind::kLoad},     {"st", Kind::kStore},   {"shfl", Kind::kShuffle},
        {"bar", Kind::kBarrier}, {"bra", Kind::kBranch}, {"ret", Kind::kExit}};
    if (const auto kind = kKinds.find(instruction.name); kind != kKinds.end())
      instruction.kind = kind->second;
    instruction.space = instruction.Has("param")    ? Space::kParameter
                        : instruction.Has("global") ? Space::kGlobal
                        : instruction.Has("shared") ? Space::kShared
                                                    : Space::kNone;
  }

  void ParseOperand(Instruction& instruction, std::vector<int>& registers) {
    if (Accept("[")) {
      instruction.address = ParseRegister();
      if (Accept("+")) instruction.offset = ParseNumber(Next());
      return Expect("]");
    }
    if (Accept("{")) {
      for (; !Accept("}"); Accept(",")) registers.push_back(ParseRegister());
      return;
    }
    do registers.push_back(ParseRegister());
    while (Accept("|"));
  }

  Instruction ParseInstruction() {
    Instruction instruction;
    if (Accept("@")) {
      instruction.is_negated = Accept("!");
      instruction.guard = ParseRegister();
    }
    ParseOpcode(Next(), instruction);
    if (instruction.kind == Kind::kBranch)
      branches_.emplace_back(kernel_.instructions->size(), Next());
    for (bool is_first = true; !Accept(";"); is_first = false, Accept(","))
      ParseOperand(instruction, is_first ? instruction.outputs : instruction.inputs);
    if (instruction.name == "mov" && instruction.inputs.size() > 1) instruction.kind = Kind::kPack;
    if (instruction.name == "mov" && instruction.outputs.size() > 1)
      instruction.kind = Kind::kUnpack;
    if (instruction.kind == Kind::kCompute) {
      STAND_IN_RULE(instruction.outputs.size() == 1 && instruction.inputs.size() <= 3,
                    instruction.name);
      instruction.function = FunctionOf(instruction);
      instruction.inputs.resize(3, Kernel::kZero);
    }
    return instruction;
  }

  const std::vector<std::string_view> tokens_;
  size_t next_ = 0;
  Kernel kernel_;
  std::map<std::string_view, int> names_;
  std::vector<std::pair<size_t, std::string_view>> branches_;
};

}  // namespace

bool Instruction::Has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::vector<Kernel> ParsePtx(std::string_view text) { return Parser(text).ParseModule(); }

}  // namespace pir::stand_in
