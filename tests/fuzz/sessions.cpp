#include <algorithm>
#include <memory>
#include <string>

#include "harness.hpp"
#include "transport/framing.hpp"
#include "transport/session.hpp"

namespace pairgate::fuzz {
namespace {

using transport::Buffer;
using transport::Session;
using transport::Stream;

// Echoes each message. Its first byte can also end the call, in either way.
bool serve(Session& session, Stream& stream) {
  bool has_answered = false;
  while (const auto message = stream.input.take()) {
    has_answered = true;
    session.send(stream, message->view());
    if (message->view().starts_with('f')) session.finish(stream, {3, std::string(message->view())});
    if (message->view().starts_with('a')) session.abort(stream, {8, "", "details"});
  }
  session.ask_for_more(stream);
  if (stream.has_input_ended) session.finish(stream, {});
  require(stream.head.path.size() <= 256 && stream.head.forwarded_for.size() <= 256,
          "a head is bounded");
  return has_answered;
}

bool check_frames(ByteView input) {
  using namespace std::string_view_literals;
  const std::size_t piece = 1 + take_number(input);
  Session session;
  session.receive("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"sv);
  bool has_answered = false;
  for (std::string_view rest = text_in(input); !rest.empty();) {
    const std::string_view next = rest.substr(0, piece);
    rest.remove_prefix(next.size());
    if (!session.receive(next)) break;
    while (Stream* const stream = session.next_ready()) has_answered |= serve(session, *stream);
    Buffer output;
    if (!session.produce(output)) break;
    while (session.next_moved()) {
    }
    require(session.memory() < (1 << 20) + 400 * input.size(), "memory follows what has come");
  }
  return has_answered;
}

bool check_messages(ByteView input) {
  const std::size_t piece = 1 + take_number(input);
  const std::string_view bytes = text_in(input);
  transport::MessageReader reader;
  std::size_t taken = 0;
  for (std::size_t given = 0; given < bytes.size(); given += piece) {
    reader.append(bytes.substr(given, piece));
    require(reader.memory() <= 4 * (given + piece), "nothing is allocated for what is announced");
    while (const auto message = reader.take()) {
      const std::string framed =
          transport::prefix_for(message->size()) + std::string(message->view());
      require(bytes.substr(taken + 1).starts_with(framed.substr(1)), "a message is as it was sent");
      taken += framed.size();
    }
  }
  require(reader.empty() == (taken == bytes.size()), "no byte is lost");
  return taken > 0;
}

bool check_header_values(ByteView input) {
  const std::string encoded = transport::percent_encoded(text_in(input));
  require(std::ranges::all_of(encoded, [](char each) { return each >= ' ' && each <= '~'; }) &&
              !encoded.starts_with(' ') && !encoded.ends_with(' '),
          "a status message is a legal value");
  const auto timeout = transport::parse_timeout(text_in(input));
  require(!timeout || (timeout->count() >= 0 && *timeout < std::chrono::hours(24)),
          "a timeout is under a day");
  return timeout.has_value();
}

}  // namespace

Target sessions() {
  using namespace std::string_view_literals;
  // :method POST, :scheme http, :path /, :authority a, and x-forwarded-for; then one message.
  constexpr std::string_view call =
      "\0\0\x19\1\4\0\0\0\1\x83\x86\x84\1\1a\0\x0fx-forwarded-for\1b"
      "\0\0\7\0\1\0\0\0\1\0\0\0\0\2hi"sv;
  return {{"frames", check_frames, {joined({0}, to_bytes(call)), joined({255}, to_bytes(call))}},
          {"messages", check_messages, {to_bytes("\2\0\0\0\0\2hi\0\0\0\0\0"sv)}},
          {"header_values", check_header_values, {to_bytes("250m"), to_bytes("23H")}}};
}

}  // namespace pairgate::fuzz
