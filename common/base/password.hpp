// Passwords as people type them, by EIP-2335's "Password requirements". Link pairgate_password.
#pragma once

#include <string>
#include <string_view>

#include "base/wipe.hpp"

namespace pairgate {

// A KDF's input: NFKD, less the control codes, in UTF-8. Throws std::invalid_argument if the
// password is too long or is not UTF-8.
WipedVector<char> prepare_password(std::string_view password);

// Copies nothing. Throws std::invalid_argument, about `subject`, if the mark is UTF-16's.
std::string_view without_byte_order_mark(std::string_view text, const std::string& subject);

}  // namespace pairgate
