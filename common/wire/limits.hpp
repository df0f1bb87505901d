#pragma once

#include <cstddef>

namespace pairgate::wire {

// Longer than any suite's name, so that cutting one to this length cannot make it known or unknown.
inline constexpr std::size_t max_suite_bytes = 128;

// In one request, as ValueCount counts them. They keep a decoded request under about 40 MiB.
inline constexpr std::size_t max_request_values = 1 << 18;
inline constexpr std::size_t max_request_fields = 1 << 19;

}  // namespace pairgate::wire
