#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pairgate::wire {

// At most `max_bytes` of the text, with '?' for each byte that is not printable ASCII. The result
// is safe in a terminal, a log and a protobuf string, which must be UTF-8.
std::string printable(std::string_view text, std::size_t max_bytes);

// Longer than any suite's name, so that cutting one to this length cannot make it known or unknown.
inline constexpr std::size_t max_suite_bytes = 128;

}  // namespace pairgate::wire
