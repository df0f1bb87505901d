// Services take and give raw buffers, and decode them here. gRPC's own decoding would build a
// request of any number of items before a limit could be checked, and in a stream it reports a
// malformed message as if it were a clean end.
#pragma once

#include <google/protobuf/arena.h>
#include <google/protobuf/message_lite.h>
#include <grpcpp/support/byte_buffer.h>

#include <cstddef>

namespace pairgate::runtime {

// Whether a top-level field occurs more than `limit` times. It allocates nothing for them.
bool field_count_exceeds(const grpc::ByteBuffer& buffer, int field_number, std::size_t limit);

// Throws CallError if the buffer is not such a message.
void decode(const grpc::ByteBuffer& buffer, google::protobuf::MessageLite& message);
grpc::ByteBuffer encode(const google::protobuf::MessageLite& message);

// A decoded request, in an arena of its own.
template <class Message>
class Decoded {
 public:
  explicit Decoded(const grpc::ByteBuffer& buffer)
      : wire_bytes_(buffer.Length()),
        message_(google::protobuf::Arena::CreateMessage<Message>(&arena_)) {
    decode(buffer, *message_);
  }

  Message& operator*() const { return *message_; }
  Message* operator->() const { return message_; }

  // The wire size counts twice: gRPC may keep its buffer, and strings live outside the arena.
  std::size_t memory() const { return 2 * wire_bytes_ + arena_.SpaceAllocated(); }

 private:
  std::size_t wire_bytes_;
  google::protobuf::Arena arena_;
  Message* message_;
};

}  // namespace pairgate::runtime
