// From the system's generator, through OpenSSL. Throws std::runtime_error if that fails.
#pragma once

#include <vector>

#include "curve/scalar.hpp"

namespace pairgate::bls {

// Uniform over the 64-bit values other than zero.
std::vector<curve::Weight> random_weights(std::size_t count);

}  // namespace pairgate::bls
