#include "cli/input/times.hpp"

#include "cli/text.hpp"

namespace pairgate::cli {
namespace {

namespace chrono = std::chrono;

// Reads from the front of a text. Once anything is amiss, it is no longer sound.
struct TimeScanner {
  std::string_view rest;
  bool is_sound = true;

  bool skip(std::string_view any_of) {
    if (rest.empty() || any_of.find(rest[0]) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }

  void expect(std::string_view any_of) { is_sound = skip(any_of) && is_sound; }

  int number(std::size_t digits, std::uint32_t most) {
    const std::uint32_t value = whole_number(rest.substr(0, digits)).value_or(most + 1);
    is_sound = is_sound && rest.size() >= digits && value <= most;
    rest.remove_prefix(std::min(digits, rest.size()));
    return static_cast<int>(value);
  }

  chrono::seconds time_of_day() {
    chrono::seconds time = chrono::hours(number(2, 23));
    expect(":");
    time += chrono::minutes(number(2, 59));
    if (skip(":")) {
      time += chrono::seconds(number(2, 59));
      if (skip(".,")) time += fraction();
    }
    return time;
  }

  // Rounded up, so that nothing opens or starts before the time that was given.
  chrono::seconds fraction() {
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    is_sound = is_sound && !digits.empty();
    rest.remove_prefix(digits.size());
    return chrono::seconds(digits.find_first_not_of('0') == std::string_view::npos ? 0 : 1);
  }

  // Z, +01:00, or as date(1) and PostgreSQL write it, +0100 and +01.
  chrono::minutes zone() {
    skip(" ");
    if (skip("Zz")) return {};
    if (rest == "UTC") {
      rest = {};
      return {};
    }
    const int sign = rest.starts_with('-') ? -1 : 1;
    expect("+-");
    chrono::minutes offset = chrono::hours(number(2, 23));
    if (skip(":") || !rest.empty()) offset += chrono::minutes(number(2, 59));
    return sign * offset;
  }
};

}  // namespace

std::optional<chrono::seconds> parse_length(std::string_view text) {
  const auto count = text.empty() ? std::nullopt : whole_number(text.substr(0, text.size() - 1));
  if (!count) return std::nullopt;
  switch (text.back()) {
    case 's':
      return chrono::seconds(*count);
    case 'm':
      return chrono::minutes(*count);
    case 'h':
      return chrono::hours(*count);
    case 'd':
      return chrono::days(*count);
    default:
      return std::nullopt;
  }
}

std::optional<chrono::sys_seconds> parse_time(std::string_view text) {
  TimeScanner in{trimmed(text)};
  const chrono::year year(in.number(4, 9999));
  in.expect("-");
  const int month = in.number(2, 12);
  in.expect("-");
  const chrono::year_month_day date = year / month / in.number(2, 31);
  if (!date.ok()) return std::nullopt;
  chrono::sys_seconds time = chrono::sys_days(date);
  if (in.skip("Tt ")) {
    time += in.time_of_day();
    time -= in.zone();
  }
  if (!in.is_sound || !in.rest.empty()) return std::nullopt;
  return time;
}

}  // namespace pairgate::cli
