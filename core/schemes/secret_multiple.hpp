// The one thing that is done with a stored secret: multiplying points by it.
#pragma once

#include "pairgate/types.hpp"
#include "schemes/engine.hpp"

namespace pairgate::schemes {

// Throws std::invalid_argument unless `bytes` is a 32-byte big-endian number from 1 to r - 1.
void read_secret(Scalar& scalar, ByteView bytes);

// The secret times each member of G, compressed.
template <class G>
std::vector<Bytes> secret_multiples(ByteView secret, std::span<const curve::Point<G>> members) {
  const auto& group = engine().group<G>();
  return kernels::with_stack_wiped([&] {
    kernels::Wiped<Scalar> scalar;
    read_secret(scalar.value, secret);
    return group.encode(group.multiply(members, {&scalar.value, 1}), curve::Form::compressed);
  });
}

}  // namespace pairgate::schemes
