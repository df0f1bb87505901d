// Times and lengths of time, as people type and read them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pairgate {

// Such as "500ms", "1.5s", "1h30m" or "7d". It is not negative, and is under 290 years.
std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text);

// A whole number and then s, m, h or d.
std::optional<std::chrono::seconds> parse_length(std::string_view text);

// RFC 3339, perhaps without seconds, or a date alone for its start in UTC. A time with no zone is
// ambiguous, and gives nothing. A fraction is rounded up, so that nothing opens or starts before
// the time that was given.
std::optional<std::chrono::sys_seconds> parse_time(std::string_view text);

// In UTC, by a pattern of absl::FormatTime, which extends strftime's.
std::string utc_time(std::chrono::sys_seconds time, const char* pattern = "%E4Y-%m-%dT%TZ");

inline std::string utc_time(std::int64_t seconds, const char* pattern = "%E4Y-%m-%dT%TZ") {
  return utc_time(std::chrono::sys_seconds(std::chrono::seconds(seconds)), pattern);
}

// For example "2026-01-31T23:59:59.123Z".
std::string utc_milliseconds(std::chrono::system_clock::time_point time);

}  // namespace pairgate
