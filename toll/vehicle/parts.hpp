// What our own commands need of a unit, beyond the public header.
#pragma once

#include "pairgate/toll/vehicle.hpp"
#include "protocol/link.hpp"

namespace pairgate::toll {

// For the calls that only show a driver their account.
struct AccountAccess {
  Link payment;
  std::string unit_key;
  Schedule schedule;
};

struct VehicleParts {
  // Presents the unit's receipts, and learns of any tokens that it has been charged for.
  static void catch_up(Vehicle& vehicle);
  // Fetches the schedule.
  static AccountAccess account(Vehicle& vehicle);
};

}  // namespace pairgate::toll
