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
  // Fetches the schedule.
  static AccountAccess account(Vehicle& vehicle);
};

}  // namespace pairgate::toll
