#pragma once

#include <atomic>
#include <deque>

#include "load/connection.hpp"
#include "load/result.hpp"

namespace pairgate::load {

// Puts one server under load, with two threads for each connection.
class Generator {
 public:
  // Connects. Throws as Client does.
  Generator(const ClientOptions& options, std::size_t connections);

  const std::string& address() const { return connections_.front().address(); }
  const ServerInfo& server() const { return connections_.front().server(); }

  // Returns within the step's warm-up, duration and timeout, or soon after `stop` is set. The step
  // must allow a call in flight for each connection, and its batches must fit the requests.
  Result run(const Requests& requests, const Step& step, const std::atomic<bool>& stop = false);

 private:
  std::deque<Connection> connections_;
};

}  // namespace pairgate::load
