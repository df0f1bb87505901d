#include "cli/input/times.hpp"

#include "cli/text.hpp"

namespace pairgate::cli {
namespace {

namespace chrono = std::chrono;

// Reads from the front of a text. Once anything is amiss, it is no longer sound.
struct Scanner {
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

  chrono::minutes hours_and_minutes() {
    const chrono::hours hours(number(2, 23));
    expect(":");
    return hours + chrono::minutes(number(2, 59));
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
  Scanner in{trimmed(text)};
  const chrono::year year(in.number(4, 9999));
  in.expect("-");
  const int month = in.number(2, 12);
  in.expect("-");
  const chrono::year_month_day date = year / month / in.number(2, 31);
  if (!date.ok()) return std::nullopt;
  chrono::sys_seconds time = chrono::sys_days(date);
  if (in.skip("Tt ")) {
    time += in.hours_and_minutes();
    if (in.skip(":")) time += chrono::seconds(in.number(2, 59));
    if (in.skip("+")) {
      time -= in.hours_and_minutes();
    } else if (in.skip("-")) {
      time += in.hours_and_minutes();
    } else {
      in.expect("Zz");
    }
  }
  if (!in.is_sound || !in.rest.empty()) return std::nullopt;
  return time;
}

}  // namespace pairgate::cli
