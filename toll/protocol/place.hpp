// Positions and zones. Over the distances that matter here, the Earth is a sphere.
#pragma once

#include <cstdint>

#include "pairgate/toll/v1/schedule.pb.h"

namespace pairgate::toll {

struct Place {
  std::int32_t latitude_e7 = 0;
  std::int32_t longitude_e7 = 0;

  // Throws std::invalid_argument if either is out of range.
  static Place from_degrees(double latitude, double longitude);
  static Place of(const v1::Position& position) {
    return {position.latitude_e7(), position.longitude_e7()};
  }
  void write(v1::Position& out) const;
  bool is_on_earth() const;

  friend bool operator==(const Place&, const Place&) = default;
};

double metres_between(Place a, Place b);

// Whether the place is in the zone, and at least this far from its edge.
bool is_inside(const v1::Zone& zone, Place place, double margin_metres = 0);

}  // namespace pairgate::toll
