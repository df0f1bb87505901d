// The hashes that make up a token. docs/reference/formats.md describes them.
#pragma once

#include <initializer_list>

#include "pairgate/toll/v1/registration.pb.h"
#include "pairgate/toll/v1/schedule.pb.h"
#include "protocol/basics.hpp"

namespace pairgate::toll {

// SHA-256 of the tag and the fields, each behind its length.
Digest tagged_hash(std::string_view tag, std::initializer_list<ByteView> fields);

// H(r, K), or in time-bound H(r, K, t).
Digest hash_a(v1::Scheme scheme, ByteView r, ByteView key, Seconds interval);
// H(vehicle, s), or in spot-record the secret i.
Digest hash_b(v1::Scheme scheme, const v1::Unit& unit, ByteView s);
// H(a, b), which is what the token signs, and what identifies it.
Digest message_of(ByteView a, ByteView b);

// For checking a token's signature. The class must be one of the period's.
VerifyItem token_item(const v1::Period& period, int class_index, const Digest& message,
                      ByteView signature);

}  // namespace pairgate::toll
