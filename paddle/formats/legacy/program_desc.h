// The protobuf messages of the legacy format, as far as inference needs them. They point into the
// bytes that they were parsed from. Whatever is malformed throws InvalidArgument.
#pragma once

#include <string_view>
#include <vector>

#include "paddle/dialect/op/record.h"

namespace pir::legacy {

using Names = std::vector<std::string_view>;

// The dtype for a value of VarType.Type, or undefined.
DataType DataTypeOfCode(int64_t code);

struct TensorDesc {
  DataType dtype = DataType::kUndefined;
  Ints dims;
};

struct VarDesc {
  enum class Kind { kTensor, kArray, kPlumbing, kUnsupported };

  std::string_view name;
  Kind kind = Kind::kUnsupported;
  TensorDesc tensor;
  bool persistable = false;
};

// Decoded only on demand, since most of a file is attributes that nothing reads.
struct AttrDesc {
  // A list of any type is Scalars.
  Argument Value() const;
  // The variables that supply the value in its stead, if any.
  Names Variables() const;

  std::string_view name;
  std::string_view message;
};

struct SlotDesc {
  std::string_view name;
  Names variables;
};

struct OpDesc {
  // Null if absent.
  const AttrDesc* FindAttr(std::string_view name) const;

  std::string_view type;
  // Empty slots are left out.
  std::vector<SlotDesc> inputs;
  std::vector<SlotDesc> outputs;
  std::vector<AttrDesc> attrs;
};

struct BlockDesc {
  std::vector<VarDesc> vars;
  std::vector<OpDesc> ops;
};

TensorDesc ParseTensorDesc(std::string_view bytes);
// There is at least one block.
std::vector<BlockDesc> ParseProgramDesc(std::string_view bytes);

}  // namespace pir::legacy
