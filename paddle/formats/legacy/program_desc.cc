#include "paddle/formats/legacy/program_desc.h"

#include <algorithm>
#include <protozero/pbf_reader.hpp>
#include <utility>

#include "paddle/common/errors.h"
#include "paddle/formats/limits.h"

namespace pir::legacy {
namespace {

using protozero::pbf_reader;
using Wire = protozero::pbf_wire_type;

// One field of a message. To ask for another wire type than it has is an error.
class Field {
 public:
  explicit Field(pbf_reader& reader) : reader_(reader) {}

  uint32_t number() const { return reader_.tag(); }
  bool is_read() const { return is_read_; }

  int64_t Int() { return Take(Wire::varint).get_int64(); }
  double Float() { return Take(Wire::fixed32).get_float(); }
  double Double() { return Take(Wire::fixed64).get_double(); }
  std::string_view Bytes() {
    const protozero::data_view view = Take(Wire::length_delimited).get_view();
    return {view.data(), view.size()};
  }

  // Repeated numbers may be packed or not.
  template <typename T>
  void AppendInts(std::vector<T>& list) {
    if (!is_packed()) return list.push_back(Int());
    for (const int64_t item : Take(Wire::length_delimited).get_packed_int64()) list.push_back(item);
  }
  void AppendFloats(Scalars& list) {
    if (!is_packed()) return list.push_back(Float());
    for (const double item : Take(Wire::length_delimited).get_packed_float()) list.push_back(item);
  }
  void AppendDoubles(Scalars& list) {
    if (!is_packed()) return list.push_back(Double());
    for (const double item : Take(Wire::length_delimited).get_packed_double()) list.push_back(item);
  }

 private:
  bool is_packed() const { return reader_.wire_type() == Wire::length_delimited; }
  pbf_reader& Take(Wire wire) {
    if (reader_.wire_type() != wire) throw protozero::unknown_pbf_wire_type_exception();
    is_read_ = true;
    return reader_;
  }

  pbf_reader& reader_;
  bool is_read_ = false;
};

template <typename Visit>
void ForEachField(std::string_view message, Visit visit) {
  try {
    for (pbf_reader reader(message.data(), message.size()); reader.next();) {
      Field field(reader);
      visit(field);
      if (!field.is_read()) reader.skip();
    }
  } catch (const protozero::exception& error) {
    Throw("the protobuf data is cut short or damaged (", error.what(), ")");
  }
}

std::string_view BytesAt(std::string_view message, uint32_t number) {
  std::string_view bytes;
  ForEachField(message, [&](Field& field) {
    if (field.number() == number) bytes = field.Bytes();
  });
  return bytes;
}

VarDesc::Kind KindOfCode(int64_t code) {
  switch (code) {
    case 7:  // DENSE_TENSOR
      return VarDesc::Kind::kTensor;
    case 13:  // DENSE_TENSOR_ARRAY
      return VarDesc::Kind::kArray;
    case 9:   // FEED_MINIBATCH
    case 10:  // FETCH_LIST
    case 11:  // STEP_SCOPES
    case 15:  // READER
    case 17:  // RAW
      return VarDesc::Kind::kPlumbing;
    default:
      return VarDesc::Kind::kUnsupported;
  }
}

VarDesc ParseVar(std::string_view message) {
  VarDesc var;
  std::string_view type;
  ForEachField(message, [&](Field& field) {
    if (field.number() == 1) var.name = field.Bytes();
    if (field.number() == 2) type = field.Bytes();
    if (field.number() == 3) var.persistable = field.Int() != 0;
  });
  ForEachField(type, [&](Field& field) {
    if (field.number() == 1) var.kind = KindOfCode(field.Int());
  });
  const uint32_t payload = var.kind == VarDesc::Kind::kArray ? 4 : 3;
  var.tensor = ParseTensorDesc(BytesAt(BytesAt(type, payload), 1));
  return var;
}

Scalar ParseScalar(std::string_view message) {
  Scalar value;
  ForEachField(message, [&](Field& field) {
    if (field.number() == 2 || field.number() == 3) value = field.Int();
    if (field.number() == 4) value = field.Double();
    if (field.number() != 5) return;
    Scalar::Complex complex{};
    ForEachField(field.Bytes(), [&](Field& part) {
      (part.number() == 1 ? complex.real : complex.imag) = part.Double();
    });
    value = complex;
  });
  return value;
}

void AddSlot(std::vector<SlotDesc>& slots, std::string_view message) {
  SlotDesc slot;
  ForEachField(message, [&](Field& field) {
    if (field.number() == 1) slot.name = field.Bytes();
    if (field.number() == 2) slot.variables.push_back(field.Bytes());
  });
  std::erase(slot.variables, "@EMPTY@");
  if (!slot.variables.empty()) slots.push_back(std::move(slot));
}

OpDesc ParseOp(std::string_view message) {
  OpDesc op;
  ForEachField(message, [&](Field& field) {
    if (field.number() == 1) AddSlot(op.inputs, field.Bytes());
    if (field.number() == 2) AddSlot(op.outputs, field.Bytes());
    if (field.number() == 3) op.type = field.Bytes();
    if (field.number() == 4) {
      const std::string_view attr = field.Bytes();
      op.attrs.push_back({BytesAt(attr, 1), attr});
    }
  });
  PIR_REQUIRE(!op.type.empty(), "an op has no type");
  return op;
}

// `ops` counts those of all blocks.
BlockDesc ParseBlock(std::string_view message, size_t& ops) {
  BlockDesc block;
  ForEachField(message, [&](Field& field) {
    if (field.number() == 3) block.vars.push_back(ParseVar(field.Bytes()));
    if (field.number() != 4) return;
    RequireFewOps(++ops);
    block.ops.push_back(ParseOp(field.Bytes()));
  });
  return block;
}

// The fields of OpDesc.Attr. The one that is set tells the type; an empty list sets none.
enum AttrField : uint32_t {
  kInt = 3,
  kFloat = 4,
  kString = 5,
  kInts = 6,
  kFloats = 7,
  kBool = 10,
  kBools = 11,
  kBlock = 12,
  kLong = 13,
  kLongs = 15,
  kDoubles = 16,
  kVar = 17,
  kVars = 18,
  kDouble = 19,
  kScalar = 20,
  kScalars = 21,
};

}  // namespace

DataType DataTypeOfCode(int64_t code) {
  using enum DataType;
  using Entry = std::pair<int64_t, DataType>;
  constexpr Entry kCodes[] = {{0, kBool},    {1, kInt16},     {2, kInt32},      {3, kInt64},
                              {4, kFloat16}, {5, kFloat32},   {6, kFloat64},    {20, kUInt8},
                              {21, kInt8},   {22, kBFloat16}, {23, kComplex64}, {24, kComplex128}};
  const auto* found = std::ranges::find(kCodes, code, &Entry::first);
  return found != std::end(kCodes) ? found->second : kUndefined;
}

Argument AttrDesc::Value() const {
  std::optional<Argument> single;
  Scalars list;
  ForEachField(message, [&](Field& field) {
    switch (field.number()) {
      case kInt:
      case kLong:
      case kBlock:
        single = field.Int();
        break;
      case kBool:
        single = field.Int() != 0;
        break;
      case kFloat:
        single = field.Float();
        break;
      case kDouble:
        single = field.Double();
        break;
      case kString:
        single = std::string(field.Bytes());
        break;
      case kScalar:
        single = ParseScalar(field.Bytes());
        break;
      case kInts:
      case kLongs:
      case kBools:
        field.AppendInts(list);
        break;
      case kFloats:
        field.AppendFloats(list);
        break;
      case kDoubles:
        field.AppendDoubles(list);
        break;
      case kScalars:
        list.push_back(ParseScalar(field.Bytes()));
        break;
      case kVar:
      case kVars:
        Throw<Unimplemented>("the attribute ", name, " cannot be given by a tensor");
    }
  });
  return single ? *std::move(single) : Argument(std::move(list));
}

Names AttrDesc::Variables() const {
  Names names;
  ForEachField(message, [&](Field& field) {
    if (field.number() == kVar || field.number() == kVars) names.push_back(field.Bytes());
  });
  return names;
}

const AttrDesc* OpDesc::FindAttr(std::string_view name) const {
  const auto found = std::ranges::find(attrs, name, &AttrDesc::name);
  return found != attrs.end() ? &*found : nullptr;
}

TensorDesc ParseTensorDesc(std::string_view bytes) {
  TensorDesc tensor;
  ForEachField(bytes, [&](Field& field) {
    if (field.number() == 1) tensor.dtype = DataTypeOfCode(field.Int());
    if (field.number() == 2) field.AppendInts(tensor.dims);
  });
  return tensor;
}

std::vector<BlockDesc> ParseProgramDesc(std::string_view bytes) {
  std::vector<BlockDesc> blocks;
  size_t ops = 0;
  ForEachField(bytes, [&](Field& field) {
    if (field.number() == 1) blocks.push_back(ParseBlock(field.Bytes(), ops));
  });
  PIR_REQUIRE(!blocks.empty(), "the program has no blocks");
  return blocks;
}

}  // namespace pir::legacy
