// The keys of Scott's identity-based key agreement: Knapp's thesis (2013), §1.3.2.
//   master key      xP, xQ
//   identity's key  x·H1(identity), x·H2(identity)
#pragma once

#include "thesis/tuples.hpp"

namespace pairgate::thesis {

// H1 or H2, by the group. The message has no prefix.
template <class Point>
Point identity_point(const engines::AnyPoints<Point>& group, hash::Message identity) {
  identity.prefix = view_of(std::is_same_v<Point, G1Point> ? "G1" : "G2");
  return group.hash({&identity, 1})[0];
}

}  // namespace pairgate::thesis
