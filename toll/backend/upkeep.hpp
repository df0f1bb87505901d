// What a server does by itself each second, and why it is not ready.
#pragma once

#include "backend/cases.hpp"
#include "backend/ledger.hpp"
#include "service/clock_watch.hpp"
#include "telemetry/log.hpp"

namespace pairgate::toll::backend {

class Upkeep {
 public:
  explicit Upkeep(bool has_simulated_clock) : watch_(has_simulated_clock) {}

  // Runs one check, which throws if something is wrong. A problem is logged when it begins.
  void check(const std::string& problem, const std::function<void()>& action) {
    try {
      action();
      const std::scoped_lock lock(mutex_);
      if (problems_.erase(problem) != 0)
        log(telemetry::Level::info, "a problem has ended", {{"problem", problem}});
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      if (problems_.insert(problem).second)
        log(telemetry::Level::error, "not ready", {{"problem", problem}, {"cause", error.what()}});
    }
  }

  std::vector<std::string> problems() const {
    const std::scoped_lock lock(mutex_);
    return {problems_.begin(), problems_.end()};
  }

  // From one thread.
  void keep_books(Site& site) {
    apply_deadlines(site);
    const auto schedule = site.schedule();
    const Seconds now = site.now();
    // What is purged by a clock that has jumped would be gone for good.
    const bool may_purge = watch_
                               .read(std::chrono::sys_seconds(std::chrono::seconds(now)),
                                     std::chrono::steady_clock::now())
                               .is_trusted;
    if (may_purge && has_expired(site.store, *schedule, now)) {
      is_scrubbed_ = false;
      purge_expired(site.store, *schedule, now);
    }
    keep_roads(site, *schedule);
    if (!is_scrubbed_) is_scrubbed_ = site.store.try_to_scrub();
  }

 private:
  // Another process may have closed a period, or have died halfway.
  void keep_roads(Site& site, const Schedule& schedule) {
    for (std::uint32_t number = 1; number <= schedule.period_count(); ++number) {
      if (purged_.contains(number)) continue;
      if (!site.store.read([&](Books& books) { return is_closed(books, number); })) {
        const v1::Period& period = *schedule.find(number);
        const auto road = site.road(period);
        if (site.now() + minute < settlement_start(period) && road->is_sealed())
          throw std::runtime_error("a wrong clock has sealed the sightings of " + period.name());
        continue;
      }
      if (!site.store.try_to_purge_road(number)) continue;
      purged_.insert(number);
      is_scrubbed_ = false;
    }
  }

  service::ClockWatch watch_;
  std::set<std::uint32_t> purged_;
  bool is_scrubbed_ = true;
  mutable std::mutex mutex_;
  std::set<std::string> problems_;
};

}  // namespace pairgate::toll::backend
