#pragma once

#include "pairgate/toll/vehicle.hpp"

namespace pairgate::toll::driver {

struct Trip {
  std::vector<Fix> fixes;       // at least one, in the order of time
  std::vector<bool> at_camera;  // for each fix
};

// Reads all of it. Throws FileError, naming the file, the line and the cause.
Trip read_trip(const std::string& path, const std::string& encoding);

}  // namespace pairgate::toll::driver
