// The verdicts on points that do not decode.
#pragma once

#include "curve/encoding.hpp"
#include "pairgate/types.hpp"

namespace pairgate::schemes {

enum class Role { public_key, signature };

// `name` is how the sentence calls the point, such as "public key 3". It had `size` bytes, where a
// compressed one has `compressed_size`.
Verdict point_verdict(Role role, const std::string& name, curve::PointFault fault, std::size_t size,
                      std::size_t compressed_size);

// Text to append to a refusal if the sizes fit a suite that signs in the other group, else "".
std::string_view swapped_groups_hint(bool signs_in_g1, std::size_t key_size,
                                     std::size_t signature_size);

}  // namespace pairgate::schemes
