#include "service/messages.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "refusal/refusal.hpp"

namespace pairgate::service {

bool field_count_exceeds(std::string_view bytes, int field_number, std::size_t limit) {
  using WireFormat = google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));

  // Where the bytes are malformed, counting stops, and decoding will stop there too.
  std::size_t count = 0;
  while (count <= limit) {
    const std::uint32_t tag = input.ReadTag();
    if (tag == 0 || !WireFormat::SkipField(&input, tag)) break;
    if (WireFormat::GetTagFieldNumber(tag) == field_number) ++count;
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
