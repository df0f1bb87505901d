// EIP-2335, "Password requirements".
#pragma once

#include <string_view>

#include "base/wipe.hpp"

namespace pairgate::keystore {

// The KDF's input: NFKD, less the control codes, in UTF-8. Throws std::invalid_argument if the
// password is too long or is not UTF-8.
WipedVector<char> prepare_password(std::string_view password);

}  // namespace pairgate::keystore
