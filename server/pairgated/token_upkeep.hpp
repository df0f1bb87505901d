#pragma once

#include <map>

#include "service/clock_guard.hpp"
#include "services/services.hpp"

namespace pairgate::server {

// What token keys need as time passes: the next version announced, and old spent sets deleted.
class TokenUpkeep {
 public:
  TokenUpkeep(const services::Resources& resources, service::ClockGuard& clock)
      : resources_(resources), clock_(clock) {}

  // Call it every second, from one thread. It does a little each time, and never throws.
  void run();

 private:
  using Time = service::ClockGuard::Reading;

  bool is_due(const token_list::Entry& newest, const keys::Standings& standings,
              const Time& time) const;
  void renew_one(const token_list::KeyList& list, const keys::Standings& standings,
                 const Time& time);
  void purge_some(const token_list::KeyList& list, const keys::Standings& standings,
                  std::chrono::sys_seconds passed) const;

  const services::Resources& resources_;
  service::ClockGuard& clock_;
  // For the keys whose renewal failed.
  std::map<std::string, std::chrono::steady_clock::time_point> next_try_;
};

}  // namespace pairgate::server
