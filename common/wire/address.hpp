#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pairgate::wire {

struct Address {
  std::string host;  // a name, an IPv4 address, or an IPv6 address in brackets
  std::uint16_t port = 0;

  std::string text() const { return host + ':' + std::to_string(port); }
};

// Takes HOST:PORT. Throws std::invalid_argument, naming what is wrong.
Address parse_address(std::string_view text);
// The same for 1 to 64 of them, separated by commas.
std::vector<Address> parse_addresses(std::string_view text);

// Whether the host is an IP address, and not a name.
bool is_numeric(const Address& address);

// The same address with a numeric host, if it is a loopback address. No name is looked up, so no
// resolver can send plaintext elsewhere: "localhost" is 127.0.0.1, and no other name is loopback.
std::optional<Address> as_loopback(const Address& address);

}  // namespace pairgate::wire
