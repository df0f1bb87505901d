// The ways to spoil an encoded point.
#pragma once

#include <string>
#include <vector>

#include "pairgate/types.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {

struct SpoiledPoint {
  std::string name;
  Bytes bytes;
  std::string fault;  // how the reason must end, as in "encoding"; empty if that varies
};

// Whether x + p fits under the flag bits, as it does for about one point in five.
bool has_room_for_modulus(const Bytes& compressed);

// Infinity in the same group and form.
Bytes infinity_like(const Bytes& point);
Bytes negated(Bytes compressed);

// The point must have room for the modulus.
std::vector<SpoiledPoint> spoil(const Bytes& compressed, Seeded& random);

}  // namespace pairgate::test
