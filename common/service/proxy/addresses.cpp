#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "proxy/proxy.hpp"

namespace pairgate::proxy {
namespace {

namespace ip = boost::asio::ip;

constexpr unsigned mapping_bits = 96;

unsigned bits_in(const Ip& address) { return address.is_v4() ? 32 : 128; }

template <class Octets>
Octets leading(Octets bytes, unsigned bits) {
  for (auto& byte : bytes) {
    const unsigned kept = std::min(bits, 8U);
    byte &= static_cast<unsigned char>(0xff00U >> kept);
    bits -= kept;
  }
  return bytes;
}

Ip first_of_block(const Ip& address, unsigned prefix_bits) {
  if (address.is_v4()) return ip::address_v4(leading(address.to_v4().to_bytes(), prefix_bits));
  return ip::address_v6(leading(address.to_v6().to_bytes(), prefix_bits));
}

// Some proxies add the port, as in "192.0.2.7:4711" and "[2001:db8::1]:4711".
std::optional<Ip> parse_entry(std::string_view entry) {
  if (auto alone = parse_ip(entry)) return alone;
  const std::size_t colon = entry.rfind(':');
  if (colon != std::string_view::npos && whole_number(entry.substr(colon + 1)))
    entry = entry.substr(0, colon);
  if (entry.starts_with('[') && entry.ends_with(']')) entry = entry.substr(1, entry.size() - 2);
  return parse_ip(entry);
}

}  // namespace

std::optional<Ip> parse_ip(std::string_view text) {
  // Asio would stop at a zero byte, and would ask the system about a zone.
  if (text.find_first_not_of("0123456789abcdefABCDEF.:") != std::string_view::npos)
    return std::nullopt;
  boost::system::error_code error;
  Ip address = ip::make_address(std::string(text), error);
  if (error) return std::nullopt;
  return address;
}

Ip unmapped(const Ip& address) {
  if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address;
  return ip::make_address_v4(ip::v4_mapped, address.to_v6());
}

std::string holder_of(const Ip& address) {
  const Ip plain = unmapped(address);
  return plain.is_v4() ? plain.to_string() : first_of_block(plain, 64).to_string() + "/64";
}

Trusted::Trusted(const std::vector<std::string>& networks) {
  for (const std::string_view text : networks) {
    const std::size_t slash = text.find('/');
    const auto address = parse_ip(text.substr(0, slash));
    if (!address) {
      throw std::invalid_argument(excerpt(text) +
                                  " is not an IP address, or a block such as 10.0.0.0/24");
    }
    const unsigned most = bits_in(*address);
    const auto bits = slash == std::string_view::npos ? most : whole_number(text.substr(slash + 1));
    if (!bits || *bits > most) {
      throw std::invalid_argument(excerpt(text) + " needs a number from 0 to " +
                                  std::to_string(most) + " after the \"/\"");
    }
    // This may be one host with its netmask, and then the whole block was not meant.
    if (const Ip first = first_of_block(*address, *bits); first != *address) {
      throw std::invalid_argument(excerpt(text) + " has bits set past its prefix: write " +
                                  address->to_string() + " for the one address, or " +
                                  first.to_string() + '/' + std::to_string(*bits) +
                                  " for the block");
    }
    const Ip plain = unmapped(*address);
    networks_.push_back({plain, plain == *address ? *bits : *bits - mapping_bits});
  }
}

bool Trusted::contains(const Ip& address) const {
  const Ip plain = unmapped(address);
  return std::any_of(networks_.begin(), networks_.end(), [&](const Network& network) {
    return first_of_block(plain, network.prefix_bits) == network.first;
  });
}

std::optional<Ip> forwarded_for(std::string_view x_forwarded_for, const Trusted& trusted) {
  for (std::string_view rest = x_forwarded_for;;) {
    const std::size_t comma = rest.rfind(',');
    const bool is_leftmost = comma == std::string_view::npos;
    const auto address = parse_entry(trimmed(is_leftmost ? rest : rest.substr(comma + 1)));
    if (!address) return std::nullopt;
    if (is_leftmost || !trusted.contains(*address)) return unmapped(*address);
    rest = rest.substr(0, comma);
  }
}

}  // namespace pairgate::proxy
