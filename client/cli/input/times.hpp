#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace pairgate::cli {

// A whole number and then s, m, h or d.
std::optional<std::chrono::seconds> parse_length(std::string_view text);

// RFC 3339, perhaps without seconds, or a date alone for its start in UTC. A time with no zone is
// ambiguous, and gives nothing.
std::optional<std::chrono::sys_seconds> parse_time(std::string_view text);

}  // namespace pairgate::cli
