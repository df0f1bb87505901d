// What one request may cost a caller who has a rate.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "service/method.hpp"

namespace pairgate::services {

// A request may overdraw its caller's rate, but not without bound. Throws Refusal if it would.
void require_affordable(const service::Request& request, std::size_t items);

// Pays for the passes that try older versions of a key. Threads may share it.
class Allowance {
 public:
  // Returns what to charge at admission: the first pass, and as much of `in_advance` as the
  // request may cost. Passes beyond that are charged as they begin.
  std::size_t open(const service::Request& request, std::size_t first_pass, std::size_t in_advance);
  // Throws Refusal if the request may cost no more.
  void take(std::size_t items);

 private:
  std::function<void(std::size_t)> charge_;
  std::size_t most_ = 0;
  std::size_t paid_ = 0;
  std::atomic<std::size_t> taken_ = 0;
};

}  // namespace pairgate::services
