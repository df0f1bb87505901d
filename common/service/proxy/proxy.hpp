// Whose a connection or a request is, when it comes through a proxy.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>  // Boost 1.74 uses it without including it
#include <vector>

#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/tcp.hpp>

namespace pairgate::proxy {

using Ip = boost::asio::ip::address;
using Endpoint = boost::asio::ip::tcp::endpoint;

// Nothing unless the text is an IP address alone: no zone, port or brackets.
std::optional<Ip> parse_ip(std::string_view text);

// An IPv4-mapped address as IPv4, and any other as it is.
Ip unmapped(const Ip& address);

// The text by which limits count an address: "192.0.2.7", or "2001:db8:0:1::/64", since one IPv6
// host can send from all of that.
std::string holder_of(const Ip& address);

// The proxies whose word is taken for a client's address.
class Trusted {
 public:
  Trusted() = default;
  // Each is an address or a CIDR block. Throws std::invalid_argument with the cause.
  explicit Trusted(const std::vector<std::string>& networks);

  // IPv4-mapped addresses count as IPv4.
  bool contains(const Ip& address) const;

 private:
  struct Network {
    Ip first;
    unsigned prefix_bits;
  };
  std::vector<Network> networks_;
};

// The rightmost entry of X-Forwarded-For that is not a trusted proxy, or the leftmost if all are.
// What stands further left is the client's own word, and is never read. Nothing if an entry that
// is read is not an address. Several headers must first be joined with commas, in their order.
std::optional<Ip> forwarded_for(std::string_view x_forwarded_for, const Trusted& trusted);

// A longer header is malformed, so this many bytes are never `incomplete`.
inline constexpr std::size_t max_header_bytes = 4 << 10;

// What a proxy sends ahead of its client's bytes, in version 1 or 2 of the PROXY protocol.
struct Header {
  enum class State {
    incomplete,  // more bytes will tell
    absent,      // no header begins so
    malformed,   // the connection must be closed
    whole
  };
  State state = State::incomplete;
  std::size_t size = 0;  // if whole
  // Unmapped. None if the proxy speaks for itself, or its client has no IP address.
  std::optional<Endpoint> source{};
};

// Given all that has come so far. Bytes after the header are not read.
Header parse_header(std::string_view first_bytes);

}  // namespace pairgate::proxy
