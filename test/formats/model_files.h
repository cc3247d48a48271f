// Writes small models in both formats, and runs them.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "paddle/common/errors.h"
#include "paddle/formats/model.h"
#include "paddle/runtime/tensor.h"

namespace pir::testing {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Numbers = std::vector<double>;
using Outputs = std::vector<Numbers>;

std::shared_ptr<Program> Load(const ModelSource& source);
std::shared_ptr<Program> Load(const std::string& program, const std::string& weights = "");

Tensor Float32(const Numbers& values);
Tensor Float32(const Ints& shape, const Numbers& values);
Tensor Bool(bool value);
Tensors Execute(const Program& program, const Tensors& inputs);
Outputs Evaluate(const Program& program, const Tensors& inputs);

// Of ops with that name, within control flow too.
int Count(const Program& program, std::string_view op);
std::vector<std::string> InputNames(const Program& program);
std::vector<std::string> OutputNames(const Program& program);

// One float32 record of a weights file.
std::string Record(const Ints& dims, const std::vector<float>& values);

namespace json {

using Items = std::vector<std::string>;

std::string TensorType(std::string_view dtype = "f32", const Ints& dims = {-1});
inline const std::string kArrayType =
    R"({"#":"1.t_dense_tensor_array","D":[{"#":"0.t_f32"},[],"NCHW"]})";

std::string Attr(std::string_view name, std::string_view tag, std::string_view data);
// Every result has the type `type`.
std::string Op(std::string_view name, const Ints& operands, const Ints& results,
               const Items& attributes = {}, const Items& regions = {},
               const std::string& type = TensorType());
std::string Region(const Items& ops, const Ints& args = {});
std::string Data(int64_t id, std::string_view name, std::string_view dtype = "f32");
std::string Weight(int64_t id, std::string_view name, const Ints& dims, bool persistable = true);
std::string Full(int64_t id, double value, std::string_view dtype = "float32");
std::string Fetch(int64_t id, int col = 0);
std::string File(const Items& ops);

}  // namespace json

namespace legacy {

// The values of VarType.Type.
enum Code { kBool = 0, kInt32 = 2, kInt64 = 3, kFloat32 = 5 };

struct TensorAttr {
  std::string variable;
};
using AttrValue = std::variant<int, float, std::string, Ints, TensorAttr>;
using Slots = std::map<std::string, std::vector<std::string>>;

class Block {
 public:
  Block& Var(const std::string& name, const Ints& dims = {-1}, Code dtype = kFloat32);
  Block& Weight(const std::string& name, const Ints& dims);
  Block& Array(const std::string& name);
  Block& Op(const std::string& type, const Slots& inputs, const Slots& outputs,
            const std::map<std::string, AttrValue>& attributes = {});
  Block& Binary(const std::string& type, const std::string& x, const std::string& y,
                const std::string& out);
  Block& Unary(const std::string& type, const std::string& x, const std::string& out);
  // Declares the variable too.
  Block& Feed(const std::string& name, int col = 0, const Ints& dims = {-1}, Code dtype = kFloat32);
  Block& Fill(const std::string& name, float value, Code dtype = kFloat32);
  Block& Fetch(const std::string& name, int col = 0);
  Block& If(const std::string& condition, int body);
  Block& While(const std::string& condition, int body);

  const std::string& bytes() const { return bytes_; }

 private:
  Block& Declare(const std::string& name, int kind, Code dtype, const Ints& dims, bool persistable);

  std::string bytes_;
};

std::string File(const std::vector<Block>& blocks);

}  // namespace legacy
}  // namespace pir::testing
