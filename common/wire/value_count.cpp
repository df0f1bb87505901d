#include "wire/value_count.hpp"

#include <cstdint>
#include <optional>

#include "wire/limits.hpp"

namespace pairgate::wire {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

// The decoder's own limit.
constexpr int max_nesting = 100;

// The low three bits of a tag.
enum class WireType : std::uint8_t { varint, fixed64, delimited, group_start, group_end, fixed32 };

struct WireField {
  int number;
  WireType type;
  std::string_view content;
};

std::optional<std::uint64_t> take_varint(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  return std::nullopt;
}

// The bytes that follow a tag's varint, if it has one.
std::optional<std::uint64_t> take_size(std::string_view& bytes, WireType type) {
  switch (type) {
    case WireType::varint:
      return take_varint(bytes) ? std::optional<std::uint64_t>(0) : std::nullopt;
    case WireType::delimited:
      return take_varint(bytes);
    case WireType::fixed64:
      return 8;
    case WireType::fixed32:
      return 4;
    case WireType::group_start:
    case WireType::group_end:
      return 0;
  }
  return std::nullopt;
}

// It takes whatever the decoder takes, and reads it the same way. Both keep 32 bits of a tag.
std::optional<WireField> take_field(std::string_view& bytes) {
  const auto tag = static_cast<std::uint32_t>(take_varint(bytes).value_or(0));
  const auto type = static_cast<WireType>(tag & 7);
  const std::optional<std::uint64_t> size = take_size(bytes, type);
  if (tag == 0 || !size || *size > bytes.size()) return std::nullopt;
  const WireField field{static_cast<int>(tag >> 3), type, bytes.substr(0, *size)};
  bytes.remove_prefix(*size);
  return field;
}

// Sent with any other wire type, the field is kept as an unknown one.
bool is_single_number(const FieldDescriptor& field, WireType type) {
  if (field.is_repeated()) return false;
  switch (field.type()) {
    case FieldDescriptor::TYPE_STRING:
    case FieldDescriptor::TYPE_BYTES:
    case FieldDescriptor::TYPE_MESSAGE:
    case FieldDescriptor::TYPE_GROUP:
      return false;
    case FieldDescriptor::TYPE_DOUBLE:
    case FieldDescriptor::TYPE_FIXED64:
    case FieldDescriptor::TYPE_SFIXED64:
      return type == WireType::fixed64;
    case FieldDescriptor::TYPE_FLOAT:
    case FieldDescriptor::TYPE_FIXED32:
    case FieldDescriptor::TYPE_SFIXED32:
      return type == WireType::fixed32;
    default:
      return type == WireType::varint;
  }
}

bool goes_on(const ValueCount& count) {
  return !count.is_malformed && count.fields <= max_request_fields &&
         count.values <= max_request_values;
}

// Proto3 declares no groups, so a group and all that is in it are unknown fields.
// NOLINTNEXTLINE(misc-no-recursion): to max_nesting
void add_message(std::string_view bytes, const Descriptor& type, int depth, ValueCount& count) {
  int groups = 0;
  while (!bytes.empty() && goes_on(count)) {
    const std::optional<WireField> field = take_field(bytes);
    if (field && field->type == WireType::group_start) ++groups;
    if (!field || depth + groups > max_nesting) {
      count.is_malformed = true;
      return;
    }
    if (field->type == WireType::group_end) {
      count.is_malformed = --groups < 0;
      continue;
    }

    const FieldDescriptor* const known =
        groups == 0 ? type.FindFieldByNumber(field->number) : nullptr;
    ++count.fields;
    if (known && is_single_number(*known, field->type)) continue;
    ++count.values;
    if (!known || field->type != WireType::delimited) continue;
    if (const Descriptor* const inner = known->message_type()) {
      add_message(field->content, *inner, depth + 1, count);
    } else if (known->is_packable()) {
      count.values += field->content.size() / 2;
    }
  }
  if (groups != 0 && goes_on(count)) count.is_malformed = true;
}

}  // namespace

ValueCount count_values(std::string_view bytes, const Descriptor& type) {
  ValueCount count;
  add_message(bytes, type, 0, count);
  return count;
}

std::size_t count_field(std::string_view bytes, int field_number, std::size_t most) {
  std::size_t count = 0;
  int groups = 0;
  for (std::size_t fields = 0; groups >= 0 && count <= most && fields <= max_request_fields;) {
    const std::optional<WireField> field = take_field(bytes);
    if (!field) break;
    if (field->type == WireType::group_end) {
      --groups;
      continue;
    }
    ++fields;
    if (field->type == WireType::group_start) ++groups;
    if (groups == 0 && field->number == field_number) ++count;
  }
  return count;
}

}  // namespace pairgate::wire
