// The unit in a vehicle: it gets a period's tokens, broadcasts them on toll roads, and returns the
// rest.
#pragma once

#include "pairgate/client.hpp"

namespace pairgate::toll {

// The unit's file cannot be used, or the unit cannot do this now. The message says why.
class VehicleError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct VehicleOptions {
  // The registration server, with no credential. What is left empty is as at the enrolment.
  ClientOptions server{};
  // HOST:PORT, if the payment server is another.
  std::string payment_server{};
  // In place of the system's clock.
  std::function<std::chrono::sys_seconds()> clock{};
};

// The vehicle that a unit is in, as the operator wrote it down.
struct Enrolment {
  std::string plate;
  std::string vehicle_class;
  std::string account;
};

// What the owner knows of the unit that a restored one replaces.
enum class OldUnit {
  may_run,
  // It will never run again, and never drove ahead of the clock. So it spent no token that can only
  // be spent from now on: those of later periods, and in time-bound those of later intervals.
  destroyed,
};

// Where the vehicle is, by its own clock.
struct Fix {
  std::chrono::sys_seconds time{};
  double latitude = 0;
  double longitude = 0;
};

// What to send at one fix.
struct Beacon {
  // One for each token of the interval. None off the toll roads.
  std::vector<Bytes> datagrams{};
  // The start of the interval. The radio must take a new address whenever this changes.
  std::chrono::sys_seconds interval{};
  // Tokens that are due here, but that the unit does not have.
  std::uint32_t missing = 0;
  // The unit knows of no period at this time, and so of no toll.
  bool unlisted = false;
};

// A unit's tokens in one period, by its own count. Money is in minor units.
struct Usage {
  std::string period;
  std::uint64_t issued = 0;
  std::uint64_t spent = 0;
  std::uint64_t doubtful = 0;  // restored, and so neither broadcast nor returned
  std::int64_t price = 0;
  std::int64_t expected = 0;             // for the spent and the doubtful
  std::optional<std::int64_t> billed{};  // by the server, once it is settled
  std::string currency{};
  std::uint32_t decimals = 0;
  std::chrono::sys_seconds settlement_start{};
  std::chrono::sys_seconds settlement_deadline{};
};

// One SQLite file, for one unit. Threads and processes may share it. Any call can throw
// VehicleError, and those that reach a server also ServiceError and KeyListError. Each of those is
// safe to repeat after a failure or a crash. Each first presents the unit's receipts, and any
// entries that the schedule has lost, so a toll that was restored from a backup catches up by
// itself. A period is named as the schedule names it.
class Vehicle {
 public:
  // With the operator's one-time code.
  static Vehicle enrol(const std::filesystem::path& file, std::string_view code,
                       const VehicleOptions& options);
  // From seed()'s text. Tokens that it cannot prove unspent come back as doubtful.
  static Vehicle restore(const std::filesystem::path& file, std::string_view seed,
                         const VehicleOptions& options, OldUnit old_unit = OldUnit::may_run);
  explicit Vehicle(const std::filesystem::path& file, const VehicleOptions& options = {});
  Vehicle(Vehicle&&) noexcept;
  Vehicle& operator=(Vehicle&&) noexcept;
  ~Vehicle();

  // Gets tokens until `count` of the period's are ready to spend. In time-bound it gets those of
  // every interval that is still to come, whatever the count. With no name, the period is the one
  // that runs, or else the next.
  Usage top_up(std::uint64_t count, std::string_view period = {});
  // The same, but tokens that are spent count too. So it gets none the second time.
  Usage register_for(std::uint64_t count, std::string_view period = {});
  // Fetches the schedule, as every call that reaches a server does, so that lowered tariffs apply.
  // Returns its head: two units with the same head were shown the same keys and tariffs.
  std::string refresh();
  // Returns this unit's head, but only if its schedule is the one that has the other head, or
  // extends it. It asks the server only if that head is longer. Throws as TokenKeyList::check_head.
  std::string check_head(std::string_view other);

  // One beacon for each fix, in order. It needs no server. Their tokens are recorded as spent, on
  // disk, before it returns. Throws std::invalid_argument, and spends nothing, if a fix is not on
  // Earth or not in the years 1970 to 9999.
  std::vector<Beacon> drive(std::span<const Fix> fixes);

  // Returns the unspent tokens, and makes that binding. From then on the unit broadcasts none of
  // the period's.
  Usage settle(std::string_view period);
  // For a lost unit's seed: puts the tokens of the periods that are not settled on the block list,
  // but for those that this file has spent, and returns how many. The operator then sees where any
  // doubtful ones that were spent were heard.
  std::uint64_t surrender();

  Enrolment enrolment() const;
  // For each period that it has asked for tokens of, oldest first.
  std::vector<Usage> usage() const;
  // In hex. It is all that restore() needs, so keep it as safe as the unit, and elsewhere.
  std::string seed() const;

 private:
  friend struct VehicleParts;
  struct State;
  explicit Vehicle(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pairgate::toll
