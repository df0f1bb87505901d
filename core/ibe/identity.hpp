#pragma once

#include <string_view>

#include "ibe/boneh_franklin.hpp"
#include "pairgate/ibe.hpp"

namespace pairgate::ibe {

// As max_identity_bytes describes.
bool is_identity(std::string_view text);
// Throws std::invalid_argument, with the rule.
void check_identity(std::string_view text);

// Checks the identity, and what can be checked of the key without arithmetic.
Target target_of(const MasterKey& key, std::string_view identity,
                 KeyPurpose purpose = KeyPurpose::ibe);

}  // namespace pairgate::ibe
