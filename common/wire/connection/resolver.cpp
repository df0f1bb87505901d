#include "connection/resolver.hpp"

#include <netdb.h>

#include <algorithm>
#include <array>
#include <memory>
#include <thread>

namespace pairgate::wire {

std::vector<std::string> system_lookup(const std::string& name) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, &hints, &first) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);

  std::vector<std::string> ips;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    if (getnameinfo(each->ai_addr, each->ai_addrlen, text.data(), text.size(), nullptr, 0,
                    NI_NUMERICHOST) != 0)
      continue;
    const std::string ip = text.data();
    ips.push_back(each->ai_family == AF_INET6 ? '[' + ip + ']' : ip);
  }
  return ips;
}

Resolver::Resolver(const std::vector<Address>& servers, Lookup lookup)
    : lookup_(std::move(lookup)) {
  for (const Address& given : servers) {
    const Address address = as_loopback(given).value_or(given);
    Server& server = servers_.emplace_back(Server{address, !is_numeric(address)});
    if (!server.is_name) server.ips = {address.host};
  }
}

void Resolver::refresh(Server& server, Clock::duration max_age) const {
  if (server.answer.valid()) {
    if (server.answer.wait_for(Clock::duration()) != std::future_status::ready) return;
    if (auto ips = server.answer.get(); !ips.empty()) server.ips = std::move(ips);
    server.answer_time = Clock::now();
  } else if (server.answer_time + max_age <= Clock::now()) {
    std::packaged_task<std::vector<std::string>(const std::string&)> task(lookup_);
    server.answer = task.get_future();
    // A lookup cannot be cancelled, and the client's end must not wait for it.
    std::thread(std::move(task), server.address.host).detach();
  }
}

std::set<std::string> Resolver::addresses(Clock::duration max_age) {
  std::set<std::string> all;
  for (Server& server : servers_) {
    if (server.is_name) refresh(server, max_age);
    for (const std::string& ip : server.ips) all.insert(Address{ip, server.address.port}.text());
  }
  return all;
}

bool Resolver::is_looking() const {
  return std::any_of(servers_.begin(), servers_.end(),
                     [](const Server& server) { return server.answer.valid(); });
}

std::string target_of(const std::set<std::string>& addresses) {
  const auto is_v6 = [](const std::string& address) { return address.starts_with('['); };
  const bool has_v6 = std::any_of(addresses.begin(), addresses.end(), is_v6);
  std::string target = has_v6 ? "ipv6:" : "ipv4:";
  for (std::string address : addresses) {
    // A list has one family. gRPC reaches a mapped address over IPv4, even with no IPv6 at all.
    if (has_v6 && !is_v6(address)) address.insert(address.find(':'), "]").insert(0, "[::ffff:");
    if (const std::size_t zone = address.find('%'); zone != std::string::npos)
      address.insert(zone + 1, "25");
    target += address + ',';
  }
  target.pop_back();
  return target;
}

}  // namespace pairgate::wire
