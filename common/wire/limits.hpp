#pragma once

#include <cstddef>

namespace pairgate::wire {

// Longer than any suite's name, so that cutting one to this length cannot make it known or unknown.
inline constexpr std::size_t max_suite_bytes = 128;

}  // namespace pairgate::wire
