// What a unit does with the servers.
#pragma once

#include "sdk/wallet/lock.hpp"
#include "vehicle/file.hpp"

namespace pairgate::toll::unit {

// One thread of one process visits at a time, so a request that it finds pending was abandoned.
// Driving goes on meanwhile.
class Visit {
 public:
  // What a number of tokens counts.
  enum class Counting { ready, ready_or_spent };

  // Waits its turn, and then fetches the schedule. That comes before the unit's key is shown, so
  // that another toll's server never gets it.
  Visit(File& file, Route route, Clock clock);

  const Schedule& schedule() const { return schedule_; }
  const Link& payment() const { return payment_; }
  // Throws VehicleError unless it is listed. With no name, the one that runs, or else the next.
  const v1::Period& period(std::string_view name) const;

  void enrol(std::string_view code);
  void restore(OldUnit old_unit);
  void fill(const v1::Period& period, std::uint64_t count, Counting counting);
  void settle(const v1::Period& period);
  std::uint64_t surrender();

 private:
  // A request with the unit's key in it.
  template <class Message>
  Message about(std::uint32_t period) const;
  template <class Message, class Take>
  void send_tokens(const v1::Period& period, Standing standing, Take take);

  void adopt(const v1::Unit& vehicle);
  std::vector<Request> charged_requests(std::uint32_t period) const;
  void reconcile();
  void fetch(const Request& request);
  void fetch_charged(const Request& request);
  void fetch_foreign(std::uint32_t period, std::uint64_t first_index);
  std::optional<Request> next_request(const v1::Period& period, std::uint64_t count,
                                      Counting counting);
  std::optional<ServiceError> bar_to_returns(std::uint32_t period) const;
  std::optional<Money> default_bill(std::uint32_t period, std::uint64_t issued) const;

  File& file_;
  wallet::IssuingLock turn_;
  Route route_;
  Clock clock_;
  Link registration_;
  Link payment_;
  Schedule schedule_;
};

}  // namespace pairgate::toll::unit
