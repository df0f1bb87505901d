#pragma once

#include "rsa/rsa.hpp"

namespace pairgate::rsa {

// As generate(), but the same for the same seed, which needs 32 secret random bytes.
KeyPair derive(ByteView seed);

}  // namespace pairgate::rsa
