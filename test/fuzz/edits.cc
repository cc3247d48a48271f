#include <cctype>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <vector>

#include "test/fuzz/fuzz.h"

namespace pir::fuzz {
namespace {

struct JsonValue {
  std::string_view text;
  std::string_view key;  // Its own, or that of the array that holds it.
  bool is_item;          // Of an array.
};

// Takes any text, and finds what looks like values.
std::vector<JsonValue> JsonValues(std::string_view text) {
  std::vector<JsonValue> values;
  std::vector<size_t> open;
  std::string_view key;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    const char c = text[at];
    const bool is_item = !open.empty() && values[open.back()].text[0] == '[';
    if (is_item) key = values[open.back()].key;
    end = at + 1;
    if (c == '{' || c == '[') {
      open.push_back(values.size());
      values.push_back({text.substr(at), key, is_item});
    } else if ((c == '}' || c == ']') && !open.empty()) {
      values[open.back()].text.remove_suffix(text.size() - end);
      open.pop_back();
    } else if (c == '"' || c == '-' || std::isalnum(static_cast<unsigned char>(c))) {
      end = std::min(text.find_first_of(c == '"' ? "\"" : ",]}", end), text.size() - 1);
      end = std::max(end + (c == '"'), at + 1);
      if (text.substr(end).starts_with(':')) {
        key = text.substr(at, end - at);
      } else {
        values.push_back({text.substr(at, end - at), key, is_item});
      }
    }
  }
  return values;
}

struct ProtoField {
  uint32_t number;
  protozero::pbf_wire_type wire;
  uint64_t integer = 0;
  std::string bytes;
};

// Empty unless it is a message.
std::vector<ProtoField> ProtoFields(std::string_view message) {
  using enum protozero::pbf_wire_type;
  std::vector<ProtoField> fields;
  try {
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
      ProtoField& field = fields.emplace_back(ProtoField{reader.tag(), reader.wire_type()});
      if (field.number > 32) return {};
      if (field.wire == varint) field.integer = reader.get_uint64();
      if (field.wire == fixed32) field.integer = reader.get_fixed32();
      if (field.wire == fixed64) field.integer = reader.get_fixed64();
      if (field.wire == length_delimited) field.bytes = reader.get_string();
    }
  } catch (const protozero::exception&) {
    return {};
  }
  return fields;
}

std::string Serialize(const std::vector<ProtoField>& fields) {
  using enum protozero::pbf_wire_type;
  std::string message;
  protozero::pbf_writer writer(message);
  for (const ProtoField& field : fields) {
    if (field.wire == varint) writer.add_uint64(field.number, field.integer);
    if (field.wire == fixed32) writer.add_fixed32(field.number, field.integer);
    if (field.wire == fixed64) writer.add_fixed64(field.number, field.integer);
    if (field.wire == length_delimited) writer.add_bytes(field.number, field.bytes);
  }
  return message;
}

// Goes down to one field. `other` goes down beside it, and lends fields of the same meaning.
std::string EditMessage(std::string_view message, std::string_view other, Random& random) {
  std::vector<ProtoField> fields = ProtoFields(message);
  if (fields.empty()) return random() % 2 == 0 ? std::string(other) : MutateBytes(message);
  const auto pick = [&] { return fields.begin() + random() % fields.size(); };
  const auto field = std::max(pick(), pick(), [](auto a, auto b) {
    return a->bytes.size() < b->bytes.size();  // There is more to find in the larger.
  });
  std::vector<ProtoField> peers = ProtoFields(other);
  std::erase_if(peers, [&](const ProtoField& peer) { return peer.number != field->number; });
  const ProtoField peer = peers.empty() ? *field : Pick(peers, random);

  if (const auto choice = random() % 16; choice == 0) {
    fields.erase(field);
  } else if (choice == 1) {
    fields.insert(pick(), peer);
  } else if (choice == 2) {
    *field = peer;
  } else {
    field->integer = TrickyNumber(random);
    field->bytes = EditMessage(field->bytes, peer.bytes, random);
  }
  return Serialize(fields);
}

}  // namespace

std::string EditJson(std::string_view text, Random& random) {
  std::vector<JsonValue> values = JsonValues(text);
  if (values.empty()) return MutateBytes(text);
  const JsonValue old = Pick(values, random);
  std::erase_if(values, [&](const JsonValue& value) { return value.key != old.key; });
  const std::string peer(Pick(values, random).text);

  size_t begin = old.text.data() - text.data();
  size_t end = begin + old.text.size();
  std::string replacement = peer;
  if (const auto choice = random() % 6; old.is_item && choice == 0) {
    replacement.clear();
    if (text[begin - 1] == ',') --begin;
    if (text[begin] != ',' && text.substr(end).starts_with(',')) ++end;
  } else if (old.is_item && choice == 1) {
    replacement.append(",").append(old.text);
  } else if (choice > 2 && old.text[0] == '"' && old.text.size() > 1) {
    replacement = '"' + MutateBytes(old.text.substr(1, old.text.size() - 2)) + '"';
  } else if (choice > 1 && old.text[0] != '[' && old.text[0] != '{' && old.text[0] != '"') {
    replacement = std::to_string(TrickyNumber(random));
  }
  return std::string(text).replace(begin, end - begin, replacement);
}

std::string EditProtobuf(std::string_view message, Random& random) {
  return EditMessage(message, message, random);
}

}  // namespace pir::fuzz
