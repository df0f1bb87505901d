#include "base/time.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include <algorithm>

#include "base/text.hpp"

namespace pairgate {
namespace {

namespace chrono = std::chrono;

std::optional<absl::Duration> duration_up_to(std::string_view text, absl::Duration most) {
  // Abseil has no days, and takes a sign and a bare zero.
  std::string spelling(text);
  const bool is_days =
      spelling.ends_with('d') && spelling.find_first_of("hms") == std::string::npos;
  if (is_days) spelling.back() = 'h';
  absl::Duration length;
  if (spelling.size() < 2 || spelling[0] < '.' || !absl::ParseDuration(spelling, &length))
    return std::nullopt;
  if (is_days) length *= 24;
  return length <= most ? std::optional(length) : std::nullopt;
}

}  // namespace

std::optional<chrono::nanoseconds> parse_duration(std::string_view text) {
  const auto length = duration_up_to(text, absl::Hours(290 * 365 * 24));
  if (!length) return std::nullopt;
  return absl::ToChronoNanoseconds(*length);
}

std::optional<chrono::seconds> parse_length(std::string_view text) {
  const auto length = duration_up_to(text, absl::Hours(24) * UINT32_MAX);
  if (!length || !whole_number(text.substr(0, text.size() - 1))) return std::nullopt;
  return absl::ToChronoSeconds(*length);
}

std::optional<chrono::sys_seconds> parse_time(std::string_view text) {
  std::string spelling =
      absl::StrReplaceAll(std::string(trimmed(text)), {{"UTC", "Z"}, {",", "."}});
  if (spelling.size() > 10 && absl::ascii_toupper(spelling[10]) == 'T') spelling[10] = ' ';
  // Abseil also takes fields that are cut short, and stops at a zero byte.
  std::string shape = spelling;
  std::replace_if(shape.begin(), shape.end(), absl::ascii_isdigit, '9');
  const bool has_seconds = shape.starts_with("9999-99-99 99:99:");
  const bool is_whole = has_seconds
                            ? shape.substr(17, 2) == "99" && spelling[17] < '6'
                            : shape == "9999-99-99" || shape.starts_with("9999-99-99 99:99");
  if (!is_whole || shape.find('\0') != std::string::npos) return std::nullopt;
  for (const char* pattern : {"%E4Y-%m-%d %H:%M:%E*S %Ez", "%E4Y-%m-%d %H:%M %Ez", "%E4Y-%m-%d"}) {
    absl::Time time;
    if (!absl::ParseTime(pattern, spelling, &time, nullptr)) continue;
    const absl::Duration since_1970 = absl::Ceil(time - absl::UnixEpoch(), absl::Seconds(1));
    return chrono::sys_seconds(absl::ToChronoSeconds(since_1970));
  }
  return std::nullopt;
}

std::string utc_time(chrono::sys_seconds time, const char* pattern) {
  return absl::FormatTime(pattern, absl::FromUnixSeconds(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

std::string utc_milliseconds(chrono::system_clock::time_point time) {
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(time), absl::UTCTimeZone());
}

}  // namespace pairgate
