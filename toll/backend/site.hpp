// What the toll's calls work with.
#pragma once

#include "backend/clock_guard.hpp"
#include "backend/fields.hpp"
#include "backend/store.hpp"
#include "pairgate/client.hpp"
#include "protocol/schedule.hpp"

namespace pairgate::toll::backend {

// Safe to share between threads.
class Site {
 public:
  // What the process round it provides.
  struct Hooks {
    std::function<void()> reload_callers;
    std::function<std::vector<std::string>()> problems;
    std::function<Seconds()> certificate_expire_time;
    std::function<void(double)> count_issued;
    std::function<void(double)> count_returned;
    std::function<void(double)> count_sightings;
  };

  // With a clock file, the time is simulated, and is meant to jump.
  Site(Store& site_store, Client site_signer, const std::filesystem::path& clock_file,
       Hooks site_hooks);

  // Throws CLOCK_JUMPED, so that nothing is decided by a clock that has just jumped.
  Seconds now();
  bool believes_clock() { return believes(clock()); }

  // With what any process has announced.
  std::shared_ptr<const Schedule> schedule();
  std::shared_ptr<Road> road(const v1::Period& period) {
    return store.road(period.number(), period.scheme() == v1::SCHEME_TIME_BOUND);
  }
  // For settlement. Throws SEALING while another call is indexing it.
  std::shared_ptr<Road> sealed_road(const v1::Period& period);
  // A verdict on each token by itself. Throws ServiceError, and never takes a failure for one.
  std::vector<bool> verify(std::span<const VerifyItem> tokens) const;

  Store& store;
  const Client signer;
  const Clock clock;
  const Hooks hooks;

 private:
  bool believes(Seconds time);

  bool is_simulated_;
  ClockGuard guard_;
  std::mutex mutex_;
  std::shared_ptr<const Schedule> schedule_ = std::make_shared<const Schedule>();
};

// Throws PERIOD_NOT_FOUND.
const v1::Period& period_of(const Schedule& schedule, std::uint32_t number);
bool is_closed(Books& books, std::uint32_t period);
// Throws PERIOD_CLOSED.
void require_unclosed(Books& books, std::uint32_t period);
// In RFC 3339.
std::string time_text(Seconds time);

}  // namespace pairgate::toll::backend
