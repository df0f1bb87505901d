#include "program/operator/cells.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"

namespace pairgate::toll::operating {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_money_digits = 15;

std::invalid_argument fault(std::string_view value, const std::string& complaint) {
  return std::invalid_argument(excerpt(value) + ' ' + complaint);
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

// Returns how many it replaced.
int replace_all(std::string& text, std::initializer_list<const char*> olds, const char* by) {
  int count = 0;
  for (const char* old : olds) count += absl::StrReplaceAll({{old, by}}, &text);
  return count;
}

// A text with "9" for each run of digits, and those runs.
struct Shape {
  explicit Shape(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool goes_on =
          at > 0 && absl::ascii_isdigit(text[at - 1]) && absl::ascii_isdigit(text[at]);
      if (!goes_on) pattern += absl::ascii_isdigit(text[at]) ? '9' : text[at];
      if (absl::ascii_isdigit(text[at])) (goes_on ? runs.back() : runs.emplace_back()) += text[at];
    }
  }

  std::string pattern;
  std::vector<std::string> runs;
};

bool is_sign_of(std::string_view sign, const std::string& currency) {
  constexpr auto signs = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"€", "EUR"},
       {"£", "GBP EGP GIP"},
       {"$", "USD ARS AUD CAD CLP COP HKD MXN NZD SGD TWD"},
       {"¥", "JPY CNY"},
       {"₹", "INR"},
       {"₩", "KRW"},
       {"R$", "BRL"},
       {"KR", "DKK ISK NOK SEK"}});
  return sign == currency || std::any_of(signs.begin(), signs.end(), [&](const auto& each) {
           return each.first == sign && each.second.find(currency) != npos;
         });
}

// Whether what stands round the digits makes them negative.
bool is_negative(std::string_view text, std::string around, const std::string& currency) {
  replace_all(around, {" "}, "");
  const bool in_brackets = around.find('(') < around.find(')') && around.find(')') != npos &&
                           replace_all(around, {"(", ")"}, "") == 2;
  const int minuses = replace_all(around, {"-", "\u2212"}, "") + (in_brackets ? 1 : 0);
  if (minuses + replace_all(around, {"+"}, "") > 1 ||
      !(around.empty() || is_sign_of(absl::AsciiStrToUpper(around), currency)))
    throw fault(text, "is not an amount in " + currency);
  return minuses == 1;
}

// Whether the last mark is the decimal one. `marks` are those between the runs of digits.
bool has_fraction(std::string_view text, const std::vector<std::string>& runs,
                  std::string_view marks, std::uint32_t decimals) {
  if (marks.empty() || marks.back() == ' ') return false;
  if (marks.size() > 1) return marks.front() != marks.back();
  if (runs[0].size() > 3 || runs[0][0] == '0' || runs[1].size() != 3) return true;
  if (decimals == 3 && marks == ".") return true;  // as such amounts are printed
  throw fault(text, "is ambiguous, as its mark may set off thousands or decimals: write " +
                        runs[0] + runs[1] + ", or " + runs[0] + '.' +
                        (runs[1] + '0').substr(0, decimals < 3 ? 2 : 4));
}

// With the year first or last, and dashes, slashes or dots.
std::optional<std::chrono::sys_seconds> date_in(std::string_view text, std::string date) {
  const std::string mark = date.substr(std::min(date.find_first_of("-/."), date.size()), 1);
  if (mark.empty() || !absl::ascii_isdigit(date[0])) return std::nullopt;
  if (mark == "." && date.ends_with('.')) date.pop_back();
  const auto read_as = [&](const char* pattern) -> std::optional<std::chrono::sys_seconds> {
    absl::Time time;
    if (!absl::ParseTime(absl::StrReplaceAll(pattern, {{"-", mark}}), date, &time, nullptr))
      return std::nullopt;
    return std::chrono::sys_seconds(std::chrono::seconds(absl::ToUnixSeconds(time)));
  };
  if (const auto year_first = read_as("%E4Y-%m-%d")) return year_first;
  const auto day_first = read_as("%d-%m-%E4Y");
  // With dots, the day always comes first.
  const auto month_first = mark == "." ? day_first : read_as("%m-%d-%E4Y");
  if (day_first && month_first && day_first != month_first)
    throw fault(text, "is ambiguous, as the day or the month may be first: write YYYY-MM-DD");
  return day_first ? day_first : month_first;
}

}  // namespace

std::optional<double> decimal_in(std::string_view text, std::chars_format format) {
  text = trimmed(text);
  std::string plain(text.substr(text.starts_with('+') ? 1 : 0));
  if (plain.starts_with("\u2212")) plain.replace(0, 3, "-");
  std::replace(plain.begin(), plain.end(), ',', '.');
  double number = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, number, format);
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

Money parse_money(std::string_view text, const std::string& currency, std::uint32_t decimals) {
  const auto malformed = [&] { return fault(text, "is not an amount such as 12.50 or 1234"); };
  if (text.size() > 64) throw malformed();
  std::string plain(trimmed(text));
  replace_all(plain, {"\u00a0", "\u202f", "\u2009", "'", "\u2019"}, " ");
  std::size_t first = plain.find_first_of("0123456789");
  if (first == npos) throw malformed();
  if (first > 0 && (plain[first - 1] == '.' || plain[first - 1] == ',')) plain.insert(--first, "0");
  const std::size_t end = plain.find_last_of("0123456789") + 1;
  // In "12,-" the dash stands for no cents.
  const std::size_t after = is_one_of(plain.substr(end, 2), {",-", ".-"}) ? end + 2 : end;
  const bool negative = is_negative(text, plain.substr(0, first) + plain.substr(after), currency);

  Shape shape(std::string_view(plain).substr(first, end - first));
  std::string marks = shape.pattern;
  std::erase(marks, '9');
  if (marks.size() + 1 != shape.runs.size() || marks.find_first_not_of("., ") != npos)
    throw malformed();
  std::string fraction;
  if (has_fraction(text, shape.runs, marks, decimals)) {
    fraction = shape.runs.back();
    shape.runs.pop_back();
    marks.pop_back();
  }
  std::string digits = shape.runs[0];
  for (std::size_t i = 1; i < shape.runs.size(); ++i) {
    // In India, all groups but the last are pairs.
    const bool is_pair = shape.runs[i].size() == 2 && i + 1 < shape.runs.size();
    if (marks[i - 1] != marks[0] || shape.runs[0].size() > 3 || shape.runs[0][0] == '0' ||
        (shape.runs[i].size() != 3 && !is_pair))
      throw malformed();
    digits += shape.runs[i];
  }
  if (fraction.find_first_not_of('0', decimals) != npos)
    throw fault(text,
                "is not exact: " + currency + " has " + std::to_string(decimals) + " decimals");
  fraction.resize(decimals, '0');
  if (digits.size() + decimals > max_money_digits)
    throw fault(text, "is too large: an amount has at most 15 digits, with its decimals");
  return (negative ? -1 : 1) * std::stoll(digits + fraction);
}

Seconds parse_date(std::string_view text) {
  auto time = parse_time(text);
  // A spreadsheet or a data frame may give a date its midnight.
  const std::string date(text.substr(0, text.find_first_of(" T")));
  const bool is_date = is_one_of(
      text.substr(date.size()), {"", " 00:00:00", "T00:00:00", " 00:00", " 0:00", " 00:00:00.000"});
  if (!time && is_date) time = date_in(text, date);
  if (!time || time->time_since_epoch().count() <= 0) {
    throw fault(text,
                "is not a date after 1970 such as 2030-01-31, or a time with its zone such as "
                "2030-01-31T12:00:00Z");
  }
  return time->time_since_epoch().count();
}

bool parse_yes_or_no(std::string_view text) {
  const std::string word = absl::AsciiStrToUpper(std::string(text));
  if (is_one_of(word, {"YES", "Y", "TRUE", "T", "1", "1.0", "PREPAID"})) return true;
  if (is_one_of(word, {"NO", "N", "FALSE", "F", "0", "0.0", "POSTPAID"})) return false;
  throw fault(text, "is neither yes nor no");
}

std::string composed(std::string_view text) {
  if (!is_utf8(text)) throw fault(text, "is not UTF-8");
  if (text.find('\0') != npos) throw fault(text, "holds a zero byte");
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
      utf8proc_NFC(view_of(std::string(text)).data()), std::free);
  if (!normal) throw std::bad_alloc();
  return reinterpret_cast<const char*>(normal.get());
}

void refuse_mangled(std::string_view text) {
  const auto changed = [&](const std::string& into) {
    return fault(text, "looks as if a spreadsheet made " + into +
                           " of it: format the column as text, and enter it again");
  };
  Shape shape(text);
  const bool is_scientific = is_one_of(absl::AsciiStrToUpper(shape.pattern),
                                       {"9E+9", "9.9E+9", "9,9E+9", "9E-9", "9.9E-9", "9,9E-9"}) &&
                             shape.runs.front().size() == 1 && shape.runs.back().size() >= 2;
  const bool has_gained_decimals =
      is_one_of(shape.pattern, {"9.9", "9,9"}) && is_one_of(shape.runs[1], {"0", "00"});
  if (is_scientific || has_gained_decimals) throw changed("a number");
  if (is_one_of(shape.pattern, {"9/9/9", "9.9.9"}) && shape.runs[0].size() <= 2 &&
      shape.runs[1].size() <= 2 && shape.runs[2].size() == 4)
    throw changed("a date");
  // Plates are written in capitals or in small letters, and months as here.
  if (replace_all(
          shape.pattern,
          {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"},
          "\n") == 1 &&
      is_one_of(shape.pattern, {"9-\n", "\n-9", "9-\n-9"}))
    throw changed("a date");
  if (text.starts_with("###") ||
      is_one_of(text, {"#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!", "#ERROR!"}))
    throw changed("an error");
}

}  // namespace pairgate::toll::operating
