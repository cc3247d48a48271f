// The grammar; ir_scanner.cc reads its words.
//
//   region    = "{" block* "}"
//   block     = [ "^(" { value ":" type [attributes] } ")" ] op*
//   op        = "(" {value} ")" "=" ( generic | name custom-form )
//   generic   = string "(" {value} ")" attributes ":" "(" {type} ")" "->" ( {type} | "()" ) region*
//   type      = name parameters
//   attribute = "true" | "false" | string | "[" {attribute} "]" | "(" name ")" value
//
// Here {x} is a list with commas.
#include "paddle/ir/ir_parser.h"

#include "paddle/common/errors.h"
#include "paddle/ir/builtin_attribute.h"
#include "paddle/ir/builtin_dialect.h"
#include "paddle/ir/ir_text.h"
#include "paddle/ir/program.h"
#include "paddle/ir/verify.h"

namespace pir {

// One level of nesting. The limit keeps the stack safe here, and in all that recurses later.
class IrParser::Nested {
 public:
  explicit Nested(IrParser& parser) : depth_(parser.depth_) {
    parser.SkipSpace();
    if (depth_ == kMaxNesting)
      parser.Fail(StrCat("nested more than ", kMaxNesting, " levels deep"));
    ++depth_;
  }
  ~Nested() { --depth_; }

 private:
  int& depth_;
};

std::unique_ptr<Program> IrParser::ParseProgram() {
  auto program = std::make_unique<Program>(context_);
  Expect("{");
  ParseBlock(*program->block());
  Expect("}");
  ExpectEnd();
  Verify(program->module_op(), [&](const Operation& op) { return Place(op_positions_[&op]); });
  return program;
}

// Takes the dialect's name off the front of `name`. A name without one is builtin.
Dialect& IrParser::ResolveDialect(std::string_view& name) const {
  size_t dot = name.find('.');
  std::string_view prefix = dot == name.npos ? BuiltinDialect::name() : name.substr(0, dot);
  Dialect* dialect = context_->GetRegisteredDialect(prefix);
  if (!dialect) Fail(StrCat("dialect '", prefix, "' is not registered"));
  name.remove_prefix(dot + 1);
  return *dialect;
}

Type IrParser::ParseType() {
  Nested nested(*this);
  if (Consume(text::kNullType)) return {};
  std::string_view name = TakeWord();
  if (name.empty()) FailExpecting("a type");
  Dialect& dialect = ResolveDialect(name);
  Type type;
  PlaceErrorsAt(token_start_, [&] { type = dialect.ParseType(name, *this); });
  return type;
}

Attribute IrParser::ParseAttribute() {
  Nested nested(*this);
  if (Consume(text::kNullAttribute)) return {};
  if (Peek("true") || Peek("false")) return BoolAttribute::Parse(*this);
  if (Peek("\"")) return StrAttribute::Parse(*this);
  if (Peek("[")) return ArrayAttribute::Parse(*this);
  if (!Consume("(")) FailExpecting("an attribute, such as (Int32)1");
  std::string_view name = ParseIdentifier();
  size_t start = token_start_;
  Dialect& dialect = ResolveDialect(name);
  Expect(")");
  token_start_ = start;
  Attribute attribute;
  PlaceErrorsAt(start, [&] { attribute = dialect.ParseAttribute(name, *this); });
  return attribute;
}

AttributeMap IrParser::ParseAttributeMap() {
  AttributeMap attributes;
  ParseList("{", "}", [&] {
    std::string key = Peek("\"") ? ParseString() : std::string(ParseIdentifier());
    if (attributes.contains(key)) Fail(StrCat("attribute '", key, "' is given twice"));
    Expect(":");
    attributes.emplace(std::move(key), ParseAttribute());
  });
  return attributes;
}

// `%x`, or for a keyword argument `%kwarg_x` or `%kwarg_"x y"`, with `#1` after a namesake's.
std::string_view IrParser::ParseValueName(std::string* keyword) {
  if (!Peek("%")) FailExpecting("a value, such as %0");
  size_t start = position_;
  if (text_.substr(start).starts_with(text::kKwargPrefix)) {
    position_ += text::kKwargPrefix.size();
    std::string word = Peek("\"") ? ParseString() : std::string(ParseIdentifier());
    if (keyword) *keyword = std::move(word);
    if (ConsumeChar('#')) TakeWord();
  } else {
    ++position_;
    if (TakeWord().empty()) Fail("expected a name after '%'");
  }
  token_start_ = start;
  return text_.substr(start, position_ - start);
}

Value IrParser::ParseValue() {
  if (Consume(text::kNullValue)) return {};
  std::string_view name = ParseValueName();
  auto it = values_.find(name);
  if (it == values_.end()) Fail(StrCat(name, " is not defined before this use"));
  return it->second;
}

void IrParser::Define(std::string_view name, Value value) {
  if (!values_.emplace(name, value).second) {
    FailAt(name.data() - text_.data(), StrCat(name, " is defined twice"));
  }
  defined_.push_back(name);
}

void IrParser::ParseRegion(Region& region) {
  Nested nested(*this);
  Expect("{");
  while (!Consume("}")) ParseBlock(region.emplace_back());
}

void IrParser::ParseBlock(Block& block) {
  size_t outer_names = defined_.size();
  if (Consume("^")) ParseBlockArguments(block);
  while (!Peek("}") && !Peek("^")) {
    if (!Peek("(")) FailExpecting("an op or '}'");
    ParseOperation(block);
  }
  for (; defined_.size() > outer_names; defined_.pop_back()) values_.erase(defined_.back());
}

void IrParser::ParseBlockArguments(Block& block) {
  ParseList("(", ")", [&] {
    std::string keyword;
    std::string_view name = ParseValueName(&keyword);
    PlaceErrorsAt(token_start_, [&] {
      Expect(":");
      Type type = ParseType();
      Value value = keyword.empty() ? block.AddArg(type) : block.AddKwarg(keyword, type);
      if (Peek("{")) value.dyn_cast<BlockArgument>().attributes() = ParseAttributeMap();
      Define(name, value);
    });
  });
}

void IrParser::ParseOperation(Block& block) {
  std::vector<std::string_view> results;
  ParseList("(", ")", [&] { results.push_back(ParseValueName()); });
  Expect("=");
  bool generic = Peek("\"");
  std::string name = generic ? ParseString() : std::string(ParseIdentifier());
  size_t start = token_start_;

  OperationArgument argument(nullptr);
  PlaceErrorsAt(start, [&] {
    argument.info = context_->GetOpInfo(name);
    if (generic) return ParseGeneralOperation(argument, results.size());
    argument.info.dialect()->ParseOperation(*this, argument);
  });
  if (argument.output_types.size() != results.size()) {
    FailAt(start, StrCat(name, " has ", argument.output_types.size(), " result types, but ",
                         results.size(), " results are named"));
  }

  Operation* op = Operation::Create(std::move(argument), /*verify=*/false);
  block.push_back(op);
  op_positions_[op] = start;
  for (size_t i = 0; i < results.size(); ++i) Define(results[i], op->result(i));
}

void IrParser::ParseGeneralOperation(OperationArgument& argument, size_t num_results) {
  ParseList("(", ")", [&] { argument.AddInput(ParseValue()); });
  if (Peek("{")) argument.attributes = ParseAttributeMap();
  Expect(":");

  SkipSpace();
  size_t types_start = position_;
  std::vector<Type> written;
  ParseList("(", ")", [&] { written.push_back(ParseType()); });
  if (std::vector<Type> actual = TypesOf(argument.inputs); written != actual) {
    FailAt(types_start, StrCat("the operands have types ", actual, ", not ", written));
  }

  Expect("->");
  if (num_results > 0) {
    do {
      argument.AddOutput(ParseType());
    } while (Consume(","));
  } else {
    // Paddle writes nothing here, and then a `()` is the start of the next op.
    size_t after_arrow = position_;
    if (!Consume("()") || Peek("=")) position_ = after_arrow;
  }
  while (Peek("{")) ParseRegion(argument.AddRegion());
}

}  // namespace pir
