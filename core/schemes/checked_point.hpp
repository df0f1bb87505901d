#pragma once

#include <optional>

#include "schemes/engine.hpp"

namespace pairgate::schemes {

// Whether it is a member of the subgroup, and not the identity.
template <class G>
bool is_sound(const curve::Decoded<G>& decoded) {
  return decoded.fault == curve::PointFault::none &&
         !decoded.point.is_identity().revealed().holds_vartime();
}

// Nothing unless the point is sound.
template <class G>
std::optional<curve::Point<G>> checked_point(curve::ByteView encoding) {
  const auto decoded = engine().group<G>().decode_vartime({&encoding, 1});
  if (!is_sound(decoded[0])) return std::nullopt;
  return decoded[0].point;
}

inline bool product_is_one(const Pair& a, const Pair& b) {
  const std::array pairs{a, b};
  const std::array ends{pairs.size()};
  return engine().pairing.products(pairs, ends)[0].is_one().revealed().holds_vartime();
}

}  // namespace pairgate::schemes
