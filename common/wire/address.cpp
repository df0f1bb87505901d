#include "wire/address.hpp"

#include <arpa/inet.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "base/text.hpp"

namespace pairgate::wire {
namespace {

constexpr std::size_t max_address_bytes = 260;
constexpr std::size_t max_addresses = 64;

bool is_bracketed(std::string_view host) { return host.starts_with('[') && host.ends_with(']'); }

bool is_ipv6(const std::string& host, in6_addr& ip) {
  return is_bracketed(host) &&
         inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &ip) == 1;
}

bool is_ipv4(const std::string& host, in_addr& ip) {
  return inet_pton(AF_INET, host.c_str(), &ip) == 1;
}

}  // namespace

Address parse_address(std::string_view text) {
  const std::string shown = ascii_prefix(text, max_address_bytes);
  const auto malformed = [&](const char* cause) {
    return std::invalid_argument('"' + shown + "\" is not HOST:PORT: " + cause);
  };
  if (shown != text) throw malformed("it is too long, or is not plain ASCII");
  if (text.find('/') != std::string_view::npos) throw malformed("leave out the scheme and path");
  if (text.find(',') != std::string_view::npos) throw malformed("give one address, not a list");

  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) throw malformed("it has no port");
  const std::string_view host = text.substr(0, colon);
  if (host.empty()) throw malformed("it has no host");
  if (host.find(':') != std::string_view::npos && !is_bracketed(host))
    throw malformed("an IPv6 address goes in brackets, as in [::1]:50051");

  Address address{std::string(host)};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, address.port);
  if (error != std::errc() || stop != end) throw malformed("a port is a number up to 65535");
  return address;
}

std::vector<Address> parse_addresses(std::string_view text) {
  std::vector<Address> addresses;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    std::string_view item = text.substr(start, end - start);
    while (item.starts_with(' ')) item.remove_prefix(1);
    while (item.ends_with(' ')) item.remove_suffix(1);
    if (item.empty() && end - start != text.size())
      throw std::invalid_argument("a list of addresses has a comma too many");
    if (addresses.size() == max_addresses)
      throw std::invalid_argument("a list has at most 64 addresses; give more of them one name");
    addresses.push_back(parse_address(item));
    start = end + 1;
  }
  return addresses;
}

bool is_numeric(const Address& address) {
  in_addr v4{};
  in6_addr v6{};
  return is_ipv4(address.host, v4) || is_ipv6(address.host, v6);
}

std::optional<Address> as_loopback(const Address& address) {
  if (strcasecmp(address.host.c_str(), "localhost") == 0) return Address{"127.0.0.1", address.port};
  if (in_addr ip{}; is_ipv4(address.host, ip) && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET)
    return address;
  if (in6_addr ip{}; is_ipv6(address.host, ip) && IN6_IS_ADDR_LOOPBACK(&ip)) return address;
  return std::nullopt;
}

}  // namespace pairgate::wire
