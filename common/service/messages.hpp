// Services take and give bytes, and decode them here. gRPC's own decoding would build a request of
// any number of items before a limit could be checked, and in a stream it reports a malformed
// message as if it were a clean end.
#pragma once

#include <google/protobuf/arena.h>
#include <google/protobuf/message.h>

#include <cstddef>
#include <string_view>

namespace pairgate::service {

// Whether a top-level field occurs more than `limit` times. It allocates nothing for them, and
// leaves a request with too many fields in all for decode() to refuse.
bool field_count_exceeds(std::string_view bytes, int field_number, std::size_t limit);

// Throws Refusal if the bytes are not such a message, or, before any is decoded, if they hold more
// fields or values than wire/limits.hpp allows.
void decode(std::string_view bytes, google::protobuf::Message& message);

// A decoded request, in an arena of its own.
template <class Message>
class Decoded {
 public:
  explicit Decoded(std::string_view bytes)
      : wire_bytes_(bytes.size()), message_(Message::default_instance().New(&arena_)) {
    decode(bytes, *message_);
  }

  Message& operator*() const { return *message_; }
  Message* operator->() const { return message_; }

  // The wire size counts twice: strings live outside the arena, and a job copies what it runs.
  std::size_t memory() const { return 2 * wire_bytes_ + arena_.SpaceAllocated(); }

 private:
  std::size_t wire_bytes_;
  google::protobuf::Arena arena_;
  Message* message_;
};

}  // namespace pairgate::service
