#include "load/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace pairgate::load {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text, Number least, Number most) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> parse_whole(std::string_view text, std::uint64_t least,
                                         std::uint64_t most) {
  text = trimmed(text);
  if (text.size() > 1 && text.front() == '0') return std::nullopt;
  return parse(text, least, most);
}

std::optional<double> parse_decimal(std::string_view text, double least, double most) {
  return parse(trimmed(text), least, most);
}

std::optional<double> parse_share(std::string_view text) {
  if (!text.ends_with('%')) return parse_decimal(text, 0, 1);
  const auto percent = parse_decimal(text.substr(0, text.size() - 1), 0, 100);
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

std::optional<Duration> parse_time(std::string_view text, Duration least, Duration most) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"", 1}});
  for (const auto& [unit, seconds] : units) {
    if (!text.ends_with(unit)) continue;
    const auto count = parse_decimal(text.substr(0, text.size() - unit.size()),
                                     in_seconds(least) / seconds, in_seconds(most) / seconds);
    if (count) return from_seconds(*count * seconds);
  }
  return std::nullopt;
}

std::string figure(double value) {
  if (value >= 99.95) return with_commas(std::llround(value));
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 3).ptr;
  return {text.data(), end};
}

std::string time_text(Duration time) {
  const double seconds = in_seconds(time);
  return seconds < 0.9995 ? figure(seconds * 1e3) + " ms" : figure(seconds) + " s";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return with_commas(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace pairgate::load
