// What a unit does on the road, with no server.
#pragma once

#include "vehicle/file.hpp"

namespace pairgate::toll::unit {

// As Vehicle::drive.
std::vector<Beacon> drive(File& file, std::span<const Fix> fixes, Seconds now);

}  // namespace pairgate::toll::unit
