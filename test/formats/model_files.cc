#include "test/formats/model_files.h"

#include <protozero/pbf_writer.hpp>

#include "paddle/dialect/dialects.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/executor/interpreter.h"
#include "paddle/lowering/lower_to_kernel.h"

namespace pir::testing {
namespace {

using protozero::pbf_writer;

std::string TensorDesc(int dtype, const Ints& dims) {
  std::string bytes;
  pbf_writer desc(bytes);
  desc.add_enum(1, dtype);
  for (const int64_t dim : dims) desc.add_int64(2, dim);
  return bytes;
}

}  // namespace

std::shared_ptr<Program> Load(const ModelSource& source) { return source.Load(NewContext().get()); }

std::shared_ptr<Program> Load(const std::string& program, const std::string& weights) {
  return Load(ModelSource::FromBuffers(program, weights));
}

Tensor Float32(const Ints& shape, const Numbers& values) {
  return Tensor::Of(DataType::kFloat32, shape, std::vector<Scalar>(values.begin(), values.end()));
}

Tensor Float32(const Numbers& values) { return Float32({std::ssize(values)}, values); }

Tensor Bool(bool value) { return Tensor::Of(DataType::kBool, {1}, std::vector<Scalar>{value}); }

Tensors Execute(const Program& program, const Tensors& inputs) {
  return PirInterpreter(PdOpLowerToKernelPass(program)).Run(inputs);
}

Outputs Evaluate(const Program& program, const Tensors& inputs) {
  Outputs outputs;
  for (const Tensor& tensor : Execute(program, inputs)) {
    Numbers& numbers = outputs.emplace_back();
    for (int64_t i = 0; i < tensor.numel(); ++i) numbers.push_back(tensor.At(i).ToDouble());
  }
  return outputs;
}

int Count(const Program& program, std::string_view name) {
  int count = 0;
  program.module_op()->Walk([&](Operation* op) { count += op->name() == name; });
  return count;
}

std::vector<std::string> InputNames(const Program& program) {
  std::vector<std::string> names;
  for (const Operation& op : *program.block()) {
    if (auto data = op.dyn_cast<pd::DataOp>()) names.push_back(data.input_name());
  }
  return names;
}

std::vector<std::string> OutputNames(const Program& program) {
  std::vector<std::string> names;
  for (const Operation& op : *program.block()) {
    if (auto fetch = op.dyn_cast<pd::FetchOp>()) names.push_back(fetch.output_name());
  }
  return names;
}

std::string Record(const Ints& dims, const std::vector<float>& values) {
  const std::string desc = TensorDesc(legacy::kFloat32, dims);
  std::string header(20, '\0');
  header[16] = static_cast<char>(desc.size());
  return header + desc +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

namespace json {
namespace {

std::string List(const Items& items) { return '[' + StrJoin(items, ",") + ']'; }

std::string Ids(std::string_view key, const Ints& ids, const std::string& type = "") {
  Items items;
  for (const int64_t id : ids) {
    items.push_back(StrCat("{\"", key, "\":", id, type.empty() ? "" : R"(,"TT":)", type, '}'));
  }
  return List(items);
}

std::string Quoted(std::string_view text) { return StrCat('"', text, '"'); }

}  // namespace

std::string TensorType(std::string_view dtype, const Ints& dims) {
  return StrCat(R"({"#":"0.t_dtensor","D":[{"#":"0.t_)", dtype, R"("},)", dims,
                R"(,"NCHW",[],0]})");
}

std::string Attr(std::string_view name, std::string_view tag, std::string_view data) {
  return StrCat(R"({"N":")", name, R"(","AT":{"#":")", tag, R"(","D":)", data, "}}");
}

std::string Op(std::string_view name, const Ints& operands, const Ints& results,
               const Items& attributes, const Items& regions, const std::string& type) {
  return StrCat(R"({"#":")", name, R"(","I":)", Ids("%", operands), R"(,"O":)",
                Ids("%", results, type), R"(,"A":)", List(attributes), R"(,"regions":)",
                List(regions), '}');
}

std::string Region(const Items& ops, const Ints& args) {
  return StrCat(R"({"blocks":[{"args":)", Ids("#", args, TensorType()), R"(,"ops":)", List(ops),
                "}]}");
}

std::string Data(int64_t id, std::string_view name, std::string_view dtype) {
  return Op("1.data", {}, {id}, {Attr("name", "0.a_str", Quoted(name))}, {}, TensorType(dtype));
}

std::string Weight(int64_t id, std::string_view name, const Ints& dims, bool persistable) {
  return StrCat(R"({"#":"p","A":[0,1,1,)", Quoted(name), R"(],"O":{"%":)", id, R"(,"TT":)",
                TensorType("f32", dims), R"(},"OA":[)", persistable, ",0,1]}");
}

std::string Full(int64_t id, double value, std::string_view dtype) {
  return Op("1.full", {}, {id},
            {Attr("shape", "1.a_intarray", "[1]"), Attr("value", "0.a_f64", StrCat(value)),
             Attr("dtype", "1.a_dtype", Quoted(dtype))},
            {}, TensorType(dtype == "int64" ? "i64" : "f32", {1}));
}

std::string Fetch(int64_t id, int col) {
  return Op(
      "1.fetch", {id}, {1000 + col},
      {Attr("name", "0.a_str", Quoted(StrCat("out", col))), Attr("col", "0.a_i32", StrCat(col))});
}

std::string File(const Items& ops) {
  return StrCat(R"({"base_code":{"magic":"pir","version":4},"program":{"regions":[)", Region(ops),
                "]}}");
}

}  // namespace json

namespace legacy {
namespace {

struct AttrWriter {
  void operator()(int value) const { attr.add_int32(3, value); }
  void operator()(float value) const { attr.add_float(4, value); }
  void operator()(const std::string& value) const { attr.add_string(5, value); }
  void operator()(const TensorAttr& value) const { attr.add_string(17, value.variable); }
  // Packed, which Paddle's own writer never does.
  void operator()(const Ints& list) const { attr.add_packed_int64(15, list.begin(), list.end()); }

  pbf_writer& attr;
};

void WriteSlots(pbf_writer& op, int field, const Slots& slots) {
  for (const auto& [name, variables] : slots) {
    pbf_writer slot(op, field);
    slot.add_string(1, name);
    for (const std::string& variable : variables) slot.add_string(2, variable);
  }
}

}  // namespace

Block& Block::Declare(const std::string& name, int kind, Code dtype, const Ints& dims,
                      bool persistable) {
  pbf_writer block(bytes_);
  pbf_writer var(block, 3);
  var.add_string(1, name);
  var.add_bool(3, persistable);
  pbf_writer type(var, 2);
  type.add_enum(1, kind);
  pbf_writer(type, kind == 13 ? 4 : 3).add_message(1, TensorDesc(dtype, dims));
  return *this;
}

Block& Block::Var(const std::string& name, const Ints& dims, Code dtype) {
  return Declare(name, 7, dtype, dims, false);
}

Block& Block::Weight(const std::string& name, const Ints& dims) {
  return Declare(name, 7, kFloat32, dims, true);
}

Block& Block::Array(const std::string& name) { return Declare(name, 13, kFloat32, {}, false); }

Block& Block::Op(const std::string& type, const Slots& inputs, const Slots& outputs,
                 const std::map<std::string, AttrValue>& attributes) {
  pbf_writer block(bytes_);
  pbf_writer op(block, 4);
  WriteSlots(op, 1, inputs);
  WriteSlots(op, 2, outputs);
  op.add_string(3, type);
  for (const auto& [name, value] : attributes) {
    pbf_writer attr(op, 4);
    attr.add_string(1, name);
    std::visit(AttrWriter{attr}, value);
  }
  return *this;
}

Block& Block::Binary(const std::string& type, const std::string& x, const std::string& y,
                     const std::string& out) {
  return Op(type, {{"X", {x}}, {"Y", {y}}}, {{"Out", {out}}});
}

Block& Block::Unary(const std::string& type, const std::string& x, const std::string& out) {
  return Op(type, {{"X", {x}}}, {{"Out", {out}}});
}

Block& Block::Feed(const std::string& name, int col, const Ints& dims, Code dtype) {
  return Var(name, dims, dtype).Op("feed", {{"X", {"feed"}}}, {{"Out", {name}}}, {{"col", col}});
}

Block& Block::Fill(const std::string& name, float value, Code dtype) {
  return Var(name, {1}, dtype)
      .Op("fill_constant", {}, {{"Out", {name}}},
          {{"shape", Ints{1}}, {"value", value}, {"dtype", int{dtype}}});
}

Block& Block::Fetch(const std::string& name, int col) {
  return Op("fetch", {{"X", {name}}}, {{"Out", {"fetch"}}}, {{"col", col}});
}

Block& Block::If(const std::string& condition, int body) {
  return Op("conditional_block", {{"Cond", {condition}}}, {},
            {{"sub_block", body}, {"is_scalar_condition", 1}});
}

Block& Block::While(const std::string& condition, int body) {
  return Op("while", {{"Condition", {condition}}}, {}, {{"sub_block", body}});
}

std::string File(const std::vector<Block>& blocks) {
  std::string bytes;
  pbf_writer program(bytes);
  for (const Block& block : blocks) program.add_message(1, block.bytes());
  return bytes;
}

}  // namespace legacy
}  // namespace pir::testing
