// Sections 2.1 and 2.2 of "The PROXY protocol", which comes with HAProxy as proxy-protocol.txt.
#include <algorithm>
#include <array>
#include <cstdint>

#include "base/packing.hpp"
#include "base/text.hpp"
#include "proxy/proxy.hpp"

namespace pairgate::proxy {
namespace {

using namespace std::string_view_literals;
using State = Header::State;

constexpr auto text_signature = "PROXY "sv;
constexpr auto binary_signature = "\r\n\r\n\0\r\nQUIT\n"sv;
constexpr std::size_t max_line_bytes = 107;
constexpr std::size_t fixed_bytes = 16;

std::optional<std::uint16_t> parse_port(std::string_view text) {
  const auto number = whole_number(text);
  if (!number || *number > UINT16_MAX || (text.size() > 1 && text[0] == '0')) return std::nullopt;
  return static_cast<std::uint16_t>(*number);
}

// "PROXY TCP4 192.0.2.7 192.0.2.1 56324 443\r\n"
Header parse_line(std::string_view bytes) {
  const std::size_t end = bytes.substr(0, max_line_bytes).find("\r\n");
  if (end == std::string_view::npos)
    return {bytes.size() < max_line_bytes ? State::incomplete : State::malformed};
  std::string_view rest = bytes.substr(0, end).substr(text_signature.size());
  const auto word = [&rest] {
    const std::string_view first = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(first.size() + 1, rest.size()));
    return first;
  };

  const std::string_view family = word();
  if (family == "UNKNOWN") return {State::whole, end + 2};
  const auto source = parse_ip(word());
  const auto destination = parse_ip(word());
  const auto port = parse_port(word());
  if (!source || !destination || !port || !parse_port(rest) ||
      source->is_v4() != destination->is_v4() || family != (source->is_v4() ? "TCP4" : "TCP6"))
    return {State::malformed};
  return {State::whole, end + 2, Endpoint(unmapped(*source), *port)};
}

// The block holds two addresses and then two ports, the source's first.
template <class Address>
Endpoint source_in(ByteView block) {
  typename Address::bytes_type address{};
  std::copy_n(block.begin(), address.size(), address.begin());
  return {unmapped(Address(address)),
          static_cast<std::uint16_t>(number_in(block.subspan(2 * address.size(), 2)))};
}

// After the signature: version and command, family and transport, and the length of the rest.
Header parse_binary(ByteView bytes) {
  constexpr std::uint8_t local = 0x20;
  constexpr std::uint8_t relayed = 0x21;
  enum Family { unspecified, inet, inet6 };
  constexpr std::array<std::size_t, 4> block_bytes{0, 12, 36, 216};  // the last is AF_UNIX
  constexpr unsigned last_transport = 2;

  if (bytes.size() < fixed_bytes) return {State::incomplete};
  const std::uint8_t command = bytes[12];
  const unsigned family = bytes[13] >> 4U;
  const unsigned transport = bytes[13] & 15U;
  const std::size_t size = fixed_bytes + number_in(bytes.subspan(14, 2));
  if ((command != local && command != relayed) || size > max_header_bytes)
    return {State::malformed};
  if (command == relayed && (family >= block_bytes.size() || transport > last_transport))
    return {State::malformed};
  const bool has_block = command == relayed && transport != 0;
  if (has_block && size < fixed_bytes + block_bytes[family]) return {State::malformed};
  if (bytes.size() < size) return {State::incomplete};

  // Extensions may follow the block, and are skipped.
  Header header{State::whole, size};
  const ByteView block = bytes.subspan(fixed_bytes);
  if (has_block && family == inet) header.source = source_in<boost::asio::ip::address_v4>(block);
  if (has_block && family == inet6) header.source = source_in<boost::asio::ip::address_v6>(block);
  return header;
}

}  // namespace

Header parse_header(std::string_view first_bytes) {
  if (first_bytes.starts_with(binary_signature)) return parse_binary(view_of(first_bytes));
  if (first_bytes.starts_with(text_signature)) return parse_line(first_bytes);
  const bool may_begin_one =
      binary_signature.starts_with(first_bytes) || text_signature.starts_with(first_bytes);
  return {may_begin_one ? State::incomplete : State::absent};
}

}  // namespace pairgate::proxy
