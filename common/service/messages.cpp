#include "service/messages.hpp"

#include <google/protobuf/io/coded_stream.h>

#include "refusal/refusal.hpp"

namespace pairgate::service {

namespace {

// The low three bits of a tag.
enum WireType : std::uint8_t { varint, fixed64, delimited, group_start, group_end, fixed32 };

bool skip_value(google::protobuf::io::CodedInputStream& input, std::uint32_t type) {
  std::uint64_t number = 0;
  int size = 0;
  if (type == varint) return input.ReadVarint64(&number);
  if (type == delimited) return input.ReadVarintSizeAsInt(&size) && input.Skip(size);
  if (type == fixed64 || type == fixed32) return input.Skip(type == fixed64 ? 8 : 4);
  return type == group_start || type == group_end;
}

}  // namespace

bool field_count_exceeds(std::string_view bytes, int field_number, std::size_t limit) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));

  // Where the bytes are malformed, counting stops, and decoding will stop there too.
  std::size_t count = 0;
  for (int depth = 0; depth >= 0 && count <= limit;) {
    const std::uint32_t tag = input.ReadTag();
    const std::uint32_t type = tag & 7;
    if (tag == 0 || !skip_value(input, type)) break;
    if (type == group_start || type == group_end) {
      depth += type == group_start ? 1 : -1;
    } else if (depth == 0 && static_cast<int>(tag >> 3) == field_number) {
      ++count;
    }
  }
  return count > limit;
}

void decode(std::string_view bytes, google::protobuf::MessageLite& message) {
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw Refusal(Refusal::Code::invalid_argument, "MALFORMED_REQUEST",
                  "the request is not a " + std::string(message.GetTypeName()) +
                      ", or a string in it is not UTF-8");
  }
}

}  // namespace pairgate::service
