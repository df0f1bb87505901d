#include "program/vehicle/trip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/record.hpp"
#include "program/operator/cells.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll::driver {
namespace {

using namespace cmdline;
using operating::decimal_in;
using std::chrono::sys_seconds;

constexpr std::size_t max_rows = 1'000'000;

enum Column : std::size_t { when, latitude, longitude, other_longitude, camera };
constexpr std::array<Field, 5> fields{{{"time", "timestamp", "time"},
                                       {"latitude", "lat", "latitude"},
                                       {"longitude", "lon", "longitude"},
                                       {"lng", "long", "longitude"},
                                       {"camera", "", ""}}};

std::string_view text_of(const Record& row, Column column) {
  const Value& value = row.values[column];
  if (value.is_compound())
    throw FileError(row.line, std::string(fields[column].name) + " must be one value");
  return trimmed(value.text);
}

sys_seconds fix_time(const Record& row) {
  const std::string_view text = text_of(row, when);
  const std::size_t comma = text.find(',');
  if (comma <= 3 && text.size() == comma + 4 && !text.starts_with('0')) {
    throw FileError(row.line, "the comma in the time " + excerpt(text) +
                                  " may mark thousands or a fraction: write whole seconds");
  }
  // A spreadsheet's 2.0E+09 has lost its seconds, and a date alone never had any.
  std::optional<double> seconds = decimal_in(text, std::chars_format::fixed);
  // Phones log milliseconds.
  if (seconds && *seconds >= 1e12 && *seconds < 1e13) *seconds /= 1000;
  if (const auto time = parse_time(text); time && text.find(':') != std::string_view::npos)
    seconds = static_cast<double>(time->time_since_epoch().count());
  if (!seconds || *seconds < 0 || *seconds >= static_cast<double>(year_10000 - 1)) {
    throw FileError(row.line, "the time " + excerpt(text) +
                                  " is neither seconds since 1970 nor a time with its zone, such "
                                  "as 2030-01-31T12:00:00Z");
  }
  // A fraction is rounded as parse_time() rounds it.
  return sys_seconds(std::chrono::seconds(std::llround(std::ceil(*seconds))));
}

double degrees_in(const Record& row, Column column, int most) {
  constexpr std::string_view sign = "\u00b0";
  const std::string_view text = text_of(row, column);
  const auto degrees =
      decimal_in(text.ends_with(sign) ? text.substr(0, text.size() - sign.size()) : text);
  if (degrees && std::abs(*degrees) <= most) return *degrees;
  throw FileError(
      row.line, fmt::format("the {0} {1} is not a number of degrees from -{2} to {2}{3}",
                            fields[column].needed_as, excerpt(text), most, encoding_advice(text)));
}

Column longitude_column(const Record& row) {
  if (text_of(row, other_longitude).empty()) return longitude;
  if (text_of(row, longitude).empty()) return other_longitude;
  throw FileError(row.line, "the row gives longitude twice");
}

bool is_at_camera(const Record& row) {
  const std::string word = lower_case(text_of(row, camera));
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
  };
  if (is_among({"yes", "y", "true", "1", "x"})) return true;
  if (is_among({"", "no", "n", "false", "0"})) return false;
  throw FileError(row.line, "camera must be yes, no or empty, not " + excerpt(word));
}

}  // namespace

Trip read_trip(const std::string& path, const std::string& encoding) {
  return naming_file(path, [&] {
    const RowFile file(path, encoding, fields);
    Trip trip;
    for (Record row; file.next(row);) {
      if (trip.fixes.size() == max_rows)
        throw FileError(row.line, "a trip has at most " + count_of_rows(max_rows));
      const Fix fix{fix_time(row), degrees_in(row, latitude, 90),
                    degrees_in(row, longitude_column(row), 180)};
      if (!trip.fixes.empty() && fix.time < trip.fixes.back().time)
        throw FileError(row.line, "its time is before the last row's: sort the rows by time");
      trip.fixes.push_back(fix);
      trip.at_camera.push_back(is_at_camera(row));
    }
    if (trip.fixes.empty()) throw FileError("it has no rows");
    return trip;
  });
}

}  // namespace pairgate::toll::driver
