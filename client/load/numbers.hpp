// Numbers as people type and read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "load/step.hpp"

namespace pairgate::load {

// Each gives nothing unless all of the text is a value from `least` to `most`.
// A leading zero is refused, so that "1,024" is not taken for a list.
std::optional<std::uint64_t> parse_whole(std::string_view text, std::uint64_t least,
                                         std::uint64_t most);
std::optional<double> parse_decimal(std::string_view text, double least, double most);
// "0.01" or "1%".
std::optional<double> parse_share(std::string_view text);
// "500ms", "1.5s", "2m" or "1h". A bare number is seconds.
std::optional<Duration> parse_time(std::string_view text, Duration least, Duration most);

// Three significant digits, or all the whole ones: "0.0123", "12.3", "12,345".
std::string figure(double value);
// For example "12.3 ms" or "5 s".
std::string time_text(Duration time);
// For example "1 call" or "1,024 calls".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace pairgate::load
