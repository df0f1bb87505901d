// The verdicts that say no.
#pragma once

#include "suites/suites.hpp"

namespace pairgate::suites {

enum class Role { public_key, signature };

// `name` is how the sentence calls the point, such as "public key 3". It had `size` bytes, where a
// compressed one has `compressed_size`.
Verdict point_verdict(Role role, const std::string& name, curve::PointFault fault, std::size_t size,
                      std::size_t compressed_size);

Verdict mismatch();

// Text to append to a refusal if the sizes fit another BLS suite and not this one, else "".
std::string suite_hint(const SuiteInfo& suite, std::size_t key_size, std::size_t signature_size);

}  // namespace pairgate::suites
