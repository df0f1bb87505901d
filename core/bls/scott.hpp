// The keys of Scott's identity-based key agreement: Knapp's thesis (2013), §1.3.2.
//   master key      xP, xQ
//   identity's key  x·H1(identity), x·H2(identity)
#pragma once

#include "bls/tuples.hpp"

namespace pairgate::schemes {

// H1 or H2, by the group. The message has no prefix.
Value identity_point(const AnyPoints& group, hash::Message identity);

}  // namespace pairgate::schemes
