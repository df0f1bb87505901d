// gRPC resolves one name, or takes a list of IP addresses. A list of names needs this.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <set>
#include <string>
#include <vector>

#include "wire/address.hpp"

namespace pairgate::wire {

// The IP addresses of a host name, with those of IPv6 in brackets. None if the lookup fails.
using Lookup = std::function<std::vector<std::string>(const std::string& name)>;
std::vector<std::string> system_lookup(const std::string& name);

// The addresses behind a list of servers. Names are looked up on threads of their own, so that a
// slow one holds up neither a call nor the other names. For one thread at a time.
class Resolver {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Resolver(const std::vector<Address>& servers, Lookup lookup = system_lookup);

  // Each as IP:PORT, without waiting. A name whose answer is as old as `max_age` is looked up
  // again, and keeps its addresses until it has others.
  std::set<std::string> addresses(Clock::duration max_age);
  // Whether a lookup had not ended at the last call of addresses().
  bool is_looking() const;

 private:
  struct Server {
    Address address;
    bool is_name = false;
    std::vector<std::string> ips{};
    std::future<std::vector<std::string>> answer{};
    Clock::time_point answer_time = Clock::time_point::min();
  };

  void refresh(Server& server, Clock::duration max_age) const;

  Lookup lookup_;
  std::vector<Server> servers_;
};

// As gRPC names these addresses, of which there is at least one.
std::string target_of(const std::set<std::string>& addresses);

}  // namespace pairgate::wire
