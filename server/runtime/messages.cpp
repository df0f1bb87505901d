#include "runtime/messages.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include "runtime/job.hpp"

namespace pairgate::runtime {

bool field_count_exceeds(const grpc::ByteBuffer& buffer, int field_number, std::size_t limit) {
  using WireFormat = google::protobuf::internal::WireFormatLite;
  grpc::ByteBuffer shared = buffer;  // copies references, not bytes
  grpc::ProtoBufferReader reader(&shared);
  google::protobuf::io::CodedInputStream input(&reader);

  // Where the buffer is malformed, counting stops, and decoding will stop there too.
  std::size_t count = 0;
  while (count <= limit) {
    const std::uint32_t tag = input.ReadTag();
    if (tag == 0 || !WireFormat::SkipField(&input, tag)) break;
    if (WireFormat::GetTagFieldNumber(tag) == field_number) ++count;
  }
  return count > limit;
}

void decode(const grpc::ByteBuffer& buffer, google::protobuf::MessageLite& message) {
  grpc::ByteBuffer shared = buffer;
  grpc::ProtoBufferReader reader(&shared);
  if (!reader.status().ok() || !message.ParseFromZeroCopyStream(&reader)) {
    throw CallError(grpc::INVALID_ARGUMENT, {"MALFORMED_REQUEST"},
                    "the request is not a " + std::string(message.GetTypeName()) +
                        ", or a string in it is not UTF-8");
  }
}

grpc::ByteBuffer encode(const google::protobuf::MessageLite& message) {
  const grpc::Slice slice(message.SerializeAsString());
  return {&slice, 1};
}

}  // namespace pairgate::runtime
