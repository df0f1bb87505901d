#include <stdexcept>
#include <string>

#include "harness.hpp"
#include "proxy/proxy.hpp"

namespace pairgate::fuzz {
namespace {

bool check_proxy_header(ByteView input) {
  using State = proxy::Header::State;
  const std::string_view bytes = text_in(input);
  const proxy::Header header = proxy::parse_header(bytes);
  if (header.state == State::incomplete) {
    require(bytes.size() < proxy::max_header_bytes, "the wait for a header is bounded");
    return false;
  }
  const proxy::Header longer = proxy::parse_header(std::string(bytes) + " 1\r\n");
  require(
      longer.state == header.state && longer.size == header.size && longer.source == header.source,
      "later bytes change no verdict");
  if (header.state != State::whole) return false;
  require(header.size <= bytes.size() && header.size <= proxy::max_header_bytes,
          "a header lies within its bytes");
  require(proxy::parse_header(bytes.substr(0, header.size - 1)).state == State::incomplete,
          "a header ends at its last byte");
  return true;
}

bool check_forwarded_for(ByteView input) {
  static const proxy::Trusted trusted({"10.0.0.0/8", "fd00::/8"});
  const std::string header(text_in(input));
  require(proxy::forwarded_for(header + ", 192.0.2.7, 10.0.0.1", trusted) ==
              proxy::parse_ip("192.0.2.7"),
          "nothing that a client sends changes its address");
  return proxy::forwarded_for(header, trusted).has_value();
}

bool check_trusted_block(ByteView input) {
  const std::string text(text_in(input));
  proxy::Trusted trusted;
  if (refuses<std::invalid_argument>([&] { trusted = proxy::Trusted({text}); })) return false;
  const auto first = proxy::parse_ip(text.substr(0, text.find('/')));
  require(first && trusted.contains(*first), "a block holds its first address");
  return true;
}

}  // namespace

Target proxies() {
  using namespace std::string_view_literals;
  const Bytes signature = to_bytes("\r\n\r\n\0\r\nQUIT\n"sv);
  return {
      {"header",
       check_proxy_header,
       {to_bytes("PROXY TCP4 192.0.2.7 10.0.0.1 56324 443\r\n"),
        to_bytes("PROXY TCP6 2001:db8::7 ::1 1 2\r\n"), to_bytes("PROXY UNKNOWN\r\n"),
        joined(signature, Bytes{0x20, 0, 0, 0}),
        joined(joined(signature, Bytes{0x21, 0x21, 0, 40}), Bytes(40, 7))}},
      {"forwarded_for",
       check_forwarded_for,
       {to_bytes("[2001:db8::7]:4711, 192.0.2.7:1, 10.0.0.1")}},
      {"block", check_trusted_block, {to_bytes("10.0.0.0/8"), to_bytes("::ffff:172.16.0.0/108")}}};
}

}  // namespace pairgate::fuzz
