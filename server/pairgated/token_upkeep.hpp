#pragma once

#include <atomic>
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
  // The versions that a restore had suspended at the last run.
  std::size_t suspended() const { return suspended_; }

 private:
  void note_suspended(const keys::Standings& standings);
  bool is_due(const token_list::Entry& newest, const keys::Standings& standings,
              std::chrono::sys_seconds now, bool is_trusted) const;
  void renew_one(const token_list::KeyList& list, const keys::Standings& standings,
                 std::chrono::sys_seconds now, bool is_trusted);
  void purge_some(const token_list::KeyList& list, const keys::Standings& standings,
                  std::chrono::sys_seconds now) const;

  const services::Resources& resources_;
  service::ClockGuard& clock_;
  std::atomic<std::size_t> suspended_ = 0;
  // For the keys whose renewal failed.
  std::map<std::string, std::chrono::steady_clock::time_point> next_try_;
};

}  // namespace pairgate::server
