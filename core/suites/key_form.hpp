// One public key has two encodings, so keys are put in one form before they are compared.
#pragma once

#include "pairgate/types.hpp"

namespace pairgate::suites {

// The key in the form in which the suite makes keys. It is not validated: what is no point of the
// curve is returned as it is.
Bytes standard_key(Suite suite, ByteView public_key);

}  // namespace pairgate::suites
