#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "load/requests.hpp"
#include "load/step.hpp"
#include "pairgate/client.hpp"

namespace pairgate::load {

struct Call {
  Clock::time_point due;    // when it was meant to be sent
  std::uint64_t first = 0;  // its place in the requests
  std::size_t size = 0;
};

struct Answer {
  Call call;
  Clock::time_point arrived;
  std::optional<ServiceError> failure;
  std::vector<bool> valid;  // one for each item, unless the call failed
};

// It carries many calls at once and repeats none. One thread may send while
// another receives.
class Connection {
 public:
  // Connects. Throws as Client does.
  explicit Connection(const ClientOptions& options);
  ~Connection();

  const std::string& address() const;
  const ServerInfo& server() const;

  // One item goes to Verify, and more go to BatchVerify.
  void send(const Requests& requests, const Call& call, Clock::time_point deadline);
  // Waits for any call to end. There is exactly one answer to each.
  Answer receive();
  void cancel_all();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::load
