// What is done with a stored secret, which is a scalar of its suite's curve. All of it throws
// std::invalid_argument unless that is big-endian, of full length, and from 1 to r - 1.
#pragma once

#include "suites/suites.hpp"

namespace pairgate::bls {

engines::Scalar read_secret(const engines::AnyCurve& curve, ByteView secret);

// The secret times each member of the group.
template <class Point>
std::vector<Bytes> secret_multiples(const suites::SuiteInfo& suite,
                                    const engines::AnyPoints<Point>& group, ByteView secret,
                                    const std::vector<Point>& members) {
  return with_stack_wiped([&] {
    const engines::Scalar scalar = read_secret(suite.curve(), secret);
    return group.encode(group.multiply(members, {&scalar, 1}), suite.form());
  });
}

// As SecretKey::sign_batch, but without the multiplication that makes a SecretKey. The caller
// vouches that `public_key` is the secret's.
std::vector<Bytes> sign(Suite suite, ByteView secret, ByteView public_key, engines::Views bodies,
                        std::string_view dst);

}  // namespace pairgate::bls
