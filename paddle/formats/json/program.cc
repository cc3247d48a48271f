// PIR JSON, as Paddle 3 writes it. Versions differ only in attributes, which are read leniently.
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "paddle/common/errors.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/formats/json/values.h"
#include "paddle/formats/limits.h"
#include "paddle/formats/program_file.h"

namespace pir {
namespace json {
namespace {

// Paddle writes a dialect as a number: 0 is builtin, 1 is pd_op and 2 is cf.
constexpr std::string_view kOperatorPrefix = "1.";
constexpr std::string_view kParameter = "p";
constexpr std::string_view kData = "1.data";
constexpr std::string_view kYield = "2.yield";

// The record of a pd_op, or of its functional form if it works in place.
const OpRecord* FindOperator(IrContext* context, std::string_view name) {
  if (!name.starts_with(kOperatorPrefix)) return nullptr;
  name.remove_prefix(kOperatorPrefix.size());
  if (name.ends_with('_')) name.remove_suffix(1);
  return FindRecord(context, name);
}

// The operand that the op overwrites with its first result.
std::optional<size_t> OverwrittenOperand(std::string_view name) {
  if (!name.ends_with('_') && name != "1.array_pop") return std::nullopt;
  if (name == "1.assign_out_" || name == "1.where_") return 1;
  // These overwrite only statistics or random state, and only in training.
  constexpr std::string_view kStateful[] = {"batch_norm", "quantize", "moving_average", "rnn"};
  const auto is_part = [&](std::string_view part) { return name.find(part) != name.npos; };
  return std::ranges::any_of(kStateful, is_part) ? std::nullopt : std::optional<size_t>(0);
}

// Null if the op lacks it.
const Node* FindAttribute(const Node& op, std::string_view name, std::string_view list = "A") {
  for (const Node& attribute : op.ListAt(list)) {
    if (attribute["N"].String() == name) return attribute.Find("AT");
  }
  return nullptr;
}

const Node& AttributeData(const Node& op, std::string_view name) {
  const Node* attribute = FindAttribute(op, name);
  PIR_REQUIRE(attribute != nullptr, "the attribute ", name, " is missing");
  return (*attribute)["D"];
}

std::string_view ParameterName(const Node& op) { return op["A"][3].String(); }

// Null if the region is empty.
const Node* BlockOf(const Node& region) {
  const Node& blocks = region["blocks"];
  PIR_REQUIRE(blocks.size() <= 1, "a region has more than one block");
  return blocks.size() == 1 ? &blocks[0] : nullptr;
}

void WalkOps(const Node* block, FunctionRef<void(const Node&)> visit) {
  if (block == nullptr) return;
  for (const Node& op : (*block)["ops"]) {
    visit(op);
    for (const Node& region : op.ListAt("regions")) WalkOps(BlockOf(region), visit);
  }
}

// Each id names a variable. An in-place op's result is another name for its operand's.
class Translator {
 public:
  using Method = void (Translator::*)(const Node& op);

  explicit Translator(Importer& importer) : importer_(importer), ssa_(importer.ssa()) {}

  // Null for an op that is made from a record.
  static Method SpecialMethod(std::string_view name) {
    using Entry = std::pair<std::string_view, Method>;
    constexpr Entry kMethods[] = {{kParameter, &Translator::Parameter},
                                  {kData, &Translator::Input},
                                  {"1.feed", &Translator::Input},
                                  {"1.fetch", &Translator::Fetch},
                                  {"0.combine", &Translator::Combine},
                                  {"0.split", &Translator::Split},
                                  {"0.slice", &Translator::Slice},
                                  {"0.shadow_output", &Translator::Skip},
                                  {"1.if", &Translator::If},
                                  {"1.while", &Translator::While},
                                  {kYield, &Translator::Skip},
                                  {"2.stack_create", &Translator::Skip},
                                  {"2.tuple_push", &Translator::Skip}};
    const auto* found = std::ranges::find(kMethods, name, &Entry::first);
    return found != std::end(kMethods) ? found->second : nullptr;
  }

  // Returns what the block yields.
  std::vector<Value> TranslateBlock(const Node* block) {
    std::vector<Value> yielded;
    if (block == nullptr) return yielded;
    size_t index = 0;
    for (const Node& op : (*block)["ops"]) {
      const std::string_view name = op["#"].String();
      try {
        const Method method = SpecialMethod(name);
        (this->*(method != nullptr ? method : &Translator::Operator))(op);
        if (name == kYield) yielded = Operands(op);
      } catch (Error& error) {
        error.AddContext(StrCat("op ", index, " (", name.substr(name.find('.') + 1), ")"));
        throw;
      }
      ++index;
    }
    return yielded;
  }

 private:
  void Operator(const Node& op) {
    const std::string_view name = op["#"].String();
    const OpRecord& record = *FindOperator(importer_.context(), name);
    const std::optional<size_t> overwritten = OverwrittenOperand(name);
    std::vector<Value> operands = Operands(op);
    // Such as `full_`, whose operand is only a destination.
    if (overwritten && std::ranges::none_of(record.args, &ArgRecord::is_operand)) operands.clear();

    std::vector<Type> types;
    for (const Node& result : op["O"]) {
      if (types.size() < record.results.size()) types.push_back(TypeOf(result));
    }
    if (types.empty()) {
      PIR_REQUIRE(importer_.context()->GetOpInfo(record.name).HasTrait<SideEffectTrait>(),
                  "the op has no results");
      types.emplace_back();
    }
    const auto attribute = [&](const ArgRecord& arg) {
      const Node* found = FindAttribute(op, arg.name);
      return found != nullptr ? ReadAttribute(importer_.context(), *found) : Attribute();
    };
    const Operation* created = importer_.Create(record, operands, attribute, std::move(types));

    size_t index = 0;
    for (const Node& result : op["O"]) {
      if (index == 0 && overwritten) {
        const SsaVariable variable = VariableOf(op["I"][*overwritten]);
        Name(result["%"].Int(), variable);
        ssa_.Write(variable, created->result(0));
      } else if (index < created->num_results()) {
        Define(result, created->result(index));
      } else if (result["TT"]["#"].String() != "NULL") {
        Declare(result["%"].Int(), Type());
      }
      ++index;
    }
  }

  // One that is not stored, such as the dropout state of an RNN, is an absent operand.
  void Parameter(const Node& op) { Define(op["O"], importer_.FindParameter(ParameterName(op))); }

  void Input(const Node& op) {
    const std::string_view name = AttributeData(op, "name").String();
    const Node& result = op["O"][0];
    const Value weight = importer_.FindParameter(name);
    Define(result, weight ? weight : importer_.AddInput(name, TypeOf(result)));
  }

  void Fetch(const Node& op) {
    const Value x = OnlyOperand(op);
    importer_.AddOutput(AttributeData(op, "col").Int(), AttributeData(op, "name").String(), x);
    for (const Node& result : op.ListAt("O")) Define(result, x);
  }

  void Combine(const Node& op) { Define(op["O"][0], importer_.Combine(Operands(op))); }

  void Split(const Node& op) {
    const Value list = OnlyOperand(op);
    const auto type = list.type().dyn_cast<VectorType>();
    PIR_REQUIRE(type && type.size() == op["O"].size(), "the results do not match the operand");
    const auto split = importer_.builder().Build<SplitOp>(list);
    size_t index = 0;
    for (const Node& result : op["O"]) Define(result, split->result(index++));
  }

  void Slice(const Node& op) {
    const int64_t index = AttributeData(op, "index").Int();
    PIR_REQUIRE(std::in_range<int32_t>(index), "there is no item ", index);
    Define(op["O"][0], importer_.builder().Build<SliceOp>(OnlyOperand(op), index).out());
  }

  void Skip(const Node& /*op*/) {}

  void If(const Node& op) {
    const Value condition = OnlyOperand(op);
    const std::vector<SsaVariable> results = DeclareResults(op);
    const Node& regions = op["regions"];
    const auto branch = [&](size_t index) {
      WriteAll(results, TranslateBlock(index < regions.size() ? BlockOf(regions[index]) : nullptr));
    };
    ssa_.If(condition, [&] { branch(0); }, [&] { branch(1); });
  }

  void While(const Node& op) {
    std::vector<SsaVariable> state = DeclareResults(op);
    state.insert(state.begin(), ssa_.Declare("the condition", Type()));
    WriteAll(state, Operands(op));
    const Node* body = BlockOf(op["regions"][0]);
    PIR_REQUIRE(body != nullptr && (*body)["args"].size() + 1 == state.size(),
                "the body's arguments do not match the results");
    ssa_.While(state[0], [&] {
      size_t index = 0;
      for (const Node& arg : (*body)["args"]) {
        ssa_.Write(Declare(arg["#"].Int(), TypeOf(arg)), ssa_.Read(state[++index]));
      }
      WriteAll(state, TranslateBlock(body));
    });
  }

  void WriteAll(const std::vector<SsaVariable>& variables, const std::vector<Value>& values) {
    PIR_REQUIRE(values.size() == variables.size(), "there are ", values.size(),
                " values where there should be ", variables.size());
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i]) ssa_.Write(variables[i], values[i]);
    }
  }

  Type TypeOf(const Node& result) const { return ReadType(importer_.context(), result["TT"]); }

  // The id 0 is no value.
  void Name(int64_t id, std::optional<SsaVariable> variable) {
    PIR_REQUIRE(id == 0 || variables_.emplace(id, variable).second, "%", id, " is defined twice");
  }

  SsaVariable Declare(int64_t id, Type type) {
    const SsaVariable variable = ssa_.Declare('%' + std::to_string(id), type);
    Name(id, variable);
    return variable;
  }

  std::vector<SsaVariable> DeclareResults(const Node& op) {
    std::vector<SsaVariable> variables;
    for (const Node& result : op["O"])
      variables.push_back(Declare(result["%"].Int(), TypeOf(result)));
    return variables;
  }

  void Define(const Node& result, Value value) {
    if (!value.type()) return Name(result["%"].Int(), std::nullopt);
    ssa_.Write(Declare(result["%"].Int(), value.type()), value);
  }

  std::optional<SsaVariable> FindVariable(const Node& operand) const {
    const int64_t id = operand["%"].Int();
    if (id == 0) return std::nullopt;
    const auto found = variables_.find(id);
    PIR_REQUIRE(found != variables_.end(), "%", id, " is not defined");
    return found->second;
  }

  SsaVariable VariableOf(const Node& operand) const {
    const std::optional<SsaVariable> variable = FindVariable(operand);
    PIR_REQUIRE(variable, "a required operand is absent");
    return *variable;
  }

  std::vector<Value> Operands(const Node& op) {
    std::vector<Value> operands;
    for (const Node& operand : op["I"]) {
      const std::optional<SsaVariable> variable = FindVariable(operand);
      operands.push_back(variable ? ssa_.Read(*variable) : Value());
    }
    return operands;
  }

  Value OnlyOperand(const Node& op) { return ssa_.Read(VariableOf(op["I"][0])); }

  Importer& importer_;
  SsaBuilder& ssa_;
  std::map<int64_t, std::optional<SsaVariable>> variables_;  // Nothing, for an absent result.
};

class JsonProgram final : public ProgramFile {
 public:
  explicit JsonProgram(std::string text) : document_(std::move(text)) {
    const Node* header = document_.root().Find("base_code");
    PIR_REQUIRE(header != nullptr && (*header)["magic"].String() == "pir",
                "this JSON is not a Paddle program");
    block_ = BlockOf(document_.root()["program"]["regions"][0]);
    size_t ops = 0;
    WalkOps(block_, [&](const Node& /*op*/) { RequireFewOps(++ops); });
  }

  std::set<std::string> UnsupportedOps(IrContext* context) const override {
    std::set<std::string_view> names;
    WalkOps(block_, [&](const Node& op) { names.insert(op["#"].String()); });
    std::set<std::string> unsupported;
    for (const std::string_view name : names) {
      if (Translator::SpecialMethod(name) == nullptr && FindOperator(context, name) == nullptr) {
        unsupported.emplace(name.substr(name.find('.') + 1));
      }
    }
    return unsupported;
  }

  ModelOutline Outline(IrContext* context) const override {
    ModelOutline outline;
    const WeightDeclarations weights = DeclaredWeights();
    for (const auto& [name, weight] : weights) outline.weight_elements += ElementCount(weight.dims);
    const auto add_port = [&](ModelOutline::Ports& ports, const Node& op) {
      const std::string_view name = AttributeData(op, "name").String();
      if (weights.contains(name)) return;
      try {
        ports.emplace_back(name, ReadType(context, op["O"][0]["TT"]));
      } catch (const Error&) {
        ports.emplace_back(name, Type());
      }
    };
    WalkOps(block_, [&](const Node& op) {
      const std::string_view name = op["#"].String();
      if (name == kData || name == "1.feed") return add_port(outline.inputs, op);
      if (name == "1.fetch") return add_port(outline.outputs, op);
      if (name != kParameter) ++outline.op_counts[std::string(name.substr(name.find('.') + 1))];
    });
    return outline;
  }

  WeightDeclarations DeclaredWeights() const override {
    WeightDeclarations weights;
    const auto dims = [](const Node& result) { return ReadInts(result["TT"]["D"][1]); };
    WalkOps(block_, [&](const Node& op) {
      const std::string_view name = op["#"].String();
      if (name == kParameter) {
        const Node* flags = op.Find("OA");
        const bool persistable = flags == nullptr || (*flags)[0].Int() != 0;
        if (persistable) weights[std::string(ParameterName(op))] = {dims(op["O"])};
      } else if (name == kData) {
        const Node* persistable = FindAttribute(op, "persistable", "OA");
        if (persistable == nullptr || (*persistable)["D"][0]["D"].Int() == 0) return;
        weights.emplace(AttributeData(op, "name").String(),
                        WeightDeclaration{dims(op["O"][0]), true});
      }
    });
    return weights;
  }

  void Import(Importer& importer) const override { Translator(importer).TranslateBlock(block_); }

 private:
  Document document_;
  const Node* block_;
};

}  // namespace
}  // namespace json

std::unique_ptr<ProgramFile> ParseJsonProgram(std::string text) {
  return std::make_unique<json::JsonProgram>(std::move(text));
}

}  // namespace pir
