// What is done with a stored secret, which is a scalar of its suite's curve. All of it throws
// std::invalid_argument unless that is big-endian, of full length, and from 1 to r - 1.
#pragma once

#include "bls/suites.hpp"

namespace pairgate::schemes {

Value read_secret(const AnyCurve& curve, ByteView secret);

// The secret times each member of the group.
std::vector<Bytes> secret_multiples(const SuiteInfo& suite, const AnyGroup& group, ByteView secret,
                                    Values members);

// As SecretKey::sign_batch, but without the multiplication that makes a SecretKey. The caller
// vouches that `public_key` is the secret's.
std::vector<Bytes> sign(Suite suite, ByteView secret, ByteView public_key, Views bodies,
                        std::string_view dst);

}  // namespace pairgate::schemes
