// Paths in the tree of keys, in EIP-2334's notation.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pairgate::keystore {

// The indices after "m". Throws std::invalid_argument, which names a level by its number: the text
// could be a secret given in the wrong place.
std::vector<std::uint32_t> parse_path(std::string_view path);

}  // namespace pairgate::keystore
