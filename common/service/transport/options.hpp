#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pairgate::transport {

// What a connection may hold before the rest counts as traffic.
inline constexpr std::size_t connection_allowance_bytes = 60 << 10;

// How a trusted proxy names its client.
enum class ProxyHeader : std::uint8_t { proxy_protocol, x_forwarded_for };

struct Options {
  std::size_t connections = 0;
  std::size_t connections_per_address = 0;  // of strangers; 0 for half of them all
  // For open calls, unfinished requests and unread replies. Strangers have a third of it.
  std::size_t traffic_bytes = 0;
  std::chrono::seconds handshake{10};
  std::chrono::seconds idle{30};       // for strangers
  std::vector<std::string> proxies{};  // addresses and networks
  ProxyHeader proxy_header = ProxyHeader::proxy_protocol;
};

}  // namespace pairgate::transport
