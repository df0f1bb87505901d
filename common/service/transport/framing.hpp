// gRPC's additions to HTTP/2: a length before each message, a timeout, and a status at the end.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "transport/buffer.hpp"

namespace pairgate::transport {

inline constexpr std::size_t prefix_bytes = 5;

struct Prefix {
  bool is_compressed;
  std::size_t size;  // of the message that follows
};

std::string prefix_for(std::size_t size);

// Cuts a stream's bytes into messages. It allocates for what has come, never for what is announced.
class MessageReader {
 public:
  void append(std::string_view bytes);
  // The next message's, once that much of it has come.
  std::optional<Prefix> prefix() const;
  // The next message, if it is whole.
  std::optional<Buffer> take();

  bool empty() const { return bytes_.empty(); }
  std::size_t memory() const { return bytes_.capacity(); }

 private:
  Buffer bytes_;
};

// The header grpc-timeout. Nothing if it is malformed, or a day or more.
std::optional<std::chrono::nanoseconds> parse_timeout(std::string_view text);

// For the header grpc-message.
std::string percent_encoded(std::string_view text);

}  // namespace pairgate::transport
