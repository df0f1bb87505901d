#pragma once

#include <chrono>
#include <cstddef>
#include <map>

#include "transport/stream.hpp"

namespace pairgate::transport {

// Holds each holder to a quarter of a network thread's time, after a burst, by making its
// connections rest between turns. One that asks little rests little, so a flood slows the others at
// its address far less than itself.
class Throttle {
 public:
  // For a turn that took this much CPU time. If the rest is not zero, call wake() after it.
  Clock::duration rest_after(const Holder& holder, Clock::duration turn, Clock::time_point now);
  void wake(const Holder& holder) { --accounts_.at(holder).resting; }

  // Forgets the holders who owe nothing.
  void tidy(Clock::time_point now);
  std::size_t size() const { return accounts_.size(); }

 private:
  struct Account {
    Clock::time_point paid_until{};
    std::size_t resting = 0;
  };

  std::map<Holder, Account> accounts_;
};

}  // namespace pairgate::transport
