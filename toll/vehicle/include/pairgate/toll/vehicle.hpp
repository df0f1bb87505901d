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
// safe to repeat after a failure or a crash. A period is named as the schedule names it.
class Vehicle {
 public:
  // With the operator's one-time code.
  static Vehicle enrol(const std::filesystem::path& file, std::string_view code,
                       const VehicleOptions& options);
  // From seed()'s text. Tokens that it cannot prove unspent come back as doubtful.
  static Vehicle restore(const std::filesystem::path& file, std::string_view seed,
                         const VehicleOptions& options);
  explicit Vehicle(const std::filesystem::path& file, const VehicleOptions& options = {});
  Vehicle(Vehicle&&) noexcept;
  Vehicle& operator=(Vehicle&&) noexcept;
  ~Vehicle();

  // Gets tokens until `count` of the period's are ready to spend. In time-bound it gets those of
  // every interval that is still to come, whatever the count. With no name, the period is the one
  // that runs, or else the next.
  Usage top_up(std::uint64_t count, std::string_view period = {});

  // One beacon for each fix, in order. It needs no server. Their tokens are recorded as spent, on
  // disk, before it returns.
  std::vector<Beacon> drive(std::span<const Fix> fixes);

  // Returns the unspent tokens, and makes that binding.
  Usage settle(std::string_view period);
  // For a lost unit's seed: puts every token of the periods that are not settled on the block list,
  // and returns how many. The operator then sees where any that were spent were heard.
  std::uint64_t surrender();

  // Oldest first.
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
