// What a unit does with the servers.
#pragma once

#include "vehicle/file.hpp"

namespace pairgate::toll::unit {

inline constexpr std::uint64_t index_limit = std::uint64_t{1} << 62;

bool is_among(const ServiceError& error, std::initializer_list<std::string_view> reasons);
// For a message.
std::string about_period(const v1::Period& period);

// A file has one session at a time. Driving goes on meanwhile.
class Session {
 public:
  // What a number of tokens counts.
  enum class Counting { ready, ready_or_spent };

  // Waits for any other to end, and then fetches the schedule. That comes before the unit's key is
  // shown, so that another toll's server never gets it. Then it presents the unit's receipts.
  Session(File& file, Route route, Clock clock);

  const Schedule& schedule() const { return schedule_; }
  const Link& payment() const { return payment_; }
  // Throws VehicleError unless it is listed. With no name, the one that runs, or else the next.
  const v1::Period& period(std::string_view name) const;

  void enrol(std::string_view code);
  void restore(OldUnit old_unit);
  void fill(const v1::Period& period, std::uint64_t count, Counting counting);
  void settle(const v1::Period& period);
  // Finishes requests that were charged, and finds those that this file never made.
  void reconcile();
  std::uint64_t surrender();

 private:
  // A request with the unit's key in it.
  template <class Message>
  Message about(std::uint32_t period) const {
    Message request;
    request.set_unit_key(unit_key(file_.seed().bytes()));
    request.set_period(period);
    if constexpr (requires { request.epoch(); }) {
      if (epoch_) request.set_epoch(*epoch_);
    }
    return request;
  }

  template <class Message, class Take>
  void send_tokens(const v1::Period& period, Standing standing, Take take);

  void adopt(const v1::Unit& vehicle);
  void present_receipts();
  void keep_receipt(const v1::Receipt& receipt);
  std::vector<Request> charged_requests(std::uint32_t period) const;
  void fetch(const Request& request);
  void fetch_charged(const Request& request);
  void fetch_foreign(std::uint32_t period, std::uint64_t first_index);
  std::optional<Request> next_request(const v1::Period& period, std::uint64_t count,
                                      Counting counting);
  std::optional<ServiceError> bar_to_returns(std::uint32_t period) const;
  std::optional<Money> default_bill(std::uint32_t period, std::uint64_t issued) const;

  File& file_;
  FileLock lock_;
  Route route_;
  Clock clock_;
  Link registration_;
  Link payment_;
  Schedule schedule_;
  std::optional<std::uint64_t> epoch_;  // the toll's, when it was shown the receipts
};

}  // namespace pairgate::toll::unit
