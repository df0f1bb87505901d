// The checks on an item that need no curve arithmetic.
#pragma once

#include <variant>

#include "suites/claim.hpp"

namespace pairgate::bls {

bool has_repeat(std::span<const Bytes> messages);

// The claim, or the verdict on an item that is malformed or is in the suite rsa.
std::variant<suites::Claim, Verdict> read_claim(const VerifyItem& item);

}  // namespace pairgate::bls
