#include "program/reader/camera_feed.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/input/csv_reader.hpp"
#include "cmdline/input/json_reader.hpp"
#include "program/operator/cells.hpp"
#include "program/reader/receiver.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll::roadside {
namespace {

using Kind = Value::Kind;

constexpr std::size_t max_line_bytes = 1 << 20;

enum Column { plate, time, seen_class, sources, latitude, longitude };
constexpr std::array<Field, 6> schema{{{"plate", "", "plate"},
                                       {"time", "timestamp", ""},
                                       {"class", "vehicle_class", ""},
                                       {"sources", "source", ""},
                                       {"latitude", "lat", "", true},
                                       {"longitude", "lon", ""}}};

// Less the line's number within its snippet, and any quotation, which could hold a plate.
std::string_view cause_in(std::string_view message) {
  if (message.starts_with("line ")) message.remove_prefix(message.find(": ") + 2);
  return message.substr(0, message.find(", but found"));
}

Seconds passage_time(std::string_view text) {
  if (const auto parsed = parse_time(text)) return parsed->time_since_epoch().count();
  double number = operating::decimal_in(text).value_or(0);
  if (number >= year_10000) number /= 1000;  // it can only be milliseconds
  if (number >= 1e9 && number < year_10000) return static_cast<Seconds>(number);
  throw std::invalid_argument(
      "its time is neither seconds since 1970, nor a time with its zone such as "
      "2030-01-31T12:00:00Z");
}

// A source that is misspelt would match nothing, and so accuse the vehicle.
std::optional<std::vector<std::string>> sources_in(const Value& value) {
  std::string text = value.text;
  for (const std::string& each : value.list) text += ' ' + each;
  const std::string word = lower_case(trimmed(text));
  if (value.kind == Kind::absent || word == "unknown") return std::nullopt;
  std::vector<std::string> found;
  for (std::string_view rest = word == "none" ? "" : trimmed(text); !rest.empty();) {
    const std::size_t length = std::min(rest.find_first_of(" \t,;"), rest.size());
    const std::optional<std::string> source = source_named(rest.substr(0, length));
    if (!source)
      throw std::invalid_argument(R"(its sources are not IP:PORT addresses, "none" or "unknown")");
    if (found.size() == max_sources)
      throw std::invalid_argument("it has over " + std::to_string(max_sources) + " sources");
    found.push_back(*source);
    rest = trimmed(rest.substr(std::min(rest.find_first_not_of(" \t,;", length), rest.size())));
  }
  return found;
}

}  // namespace

Place place_at(std::string_view latitude, std::string_view longitude) {
  const auto north = operating::decimal_in(latitude);
  const auto east = operating::decimal_in(longitude);
  if (!north || !east)
    throw std::invalid_argument("a position is a latitude and a longitude, such as 52.52,13.40");
  return Place::from_degrees(*north, *east);
}

CameraFeed::CameraFeed(const std::string& path, std::string encoding, Clock clock,
                       std::chrono::nanoseconds patience)
    : path_(path),
      name_(file_name(path)),
      encoding_(std::move(encoding)),
      file_(path),
      clock_(std::move(clock)),
      patience_(patience) {}

void CameraFeed::feed(Reader& reader, std::stop_token stop) {
  file_.stop_on(std::move(stop));
  if (!file_.exists()) warn(name_ + " does not exist yet; waiting for it");
  for (bool goes_on = true; goes_on;) {
    TextInput input(file_, encoding_);
    try {
      naming_file(path_, [&] { read_lines(input, reader); });
      warn("the camera's feed has ended; the radio goes on");
      goes_on = false;
    } catch (const FollowedFile::Restarted&) {
      warn(name_ + " was replaced or cut short; reading it from its start");
    } catch (const FollowedFile::Stopped&) {
      if (!trimmed(input.window()).empty())
        warn(name_ + ": line " + std::to_string(input.line()) + " was not read: it has no end yet");
      goes_on = false;
    }
  }
  bad_rows_ += titles_;
}

void CameraFeed::read_lines(TextInput& input, Reader& reader) {
  bool is_too_long = false;
  while (input.peek(0)) {
    std::size_t length = input.window().find('\n');
    if (std::min(length, input.window().size()) > max_line_bytes) {
      if (!std::exchange(is_too_long, true)) reject(input.line(), "it is longer than 1 MiB");
    } else if (length == std::string_view::npos && input.extend()) {
      continue;
    }
    const bool is_whole = length != std::string_view::npos;
    if (!is_too_long) take_line(input.window().substr(0, length), input.line(), reader);
    input.consume(is_whole ? length + 1 : length);
    if (is_whole) is_too_long = false;
  }
}

void CameraFeed::take_line(std::string_view line, std::uint64_t number, Reader& reader) {
  const std::string_view text = trimmed(line);
  if (text.find_first_not_of("[],") == std::string_view::npos) return;
  try {
    const bool is_json = text.starts_with('{') || text.starts_with("[{");
    if (!is_json && is_csv_header(line, schema)) {
      header_ = line;
      titles_ = 0;
      return;
    }
    if (text.starts_with('#') || text.starts_with("//") || text.starts_with("```")) return;
    if (!is_json && header_.empty()) {
      if (has_json_) throw std::invalid_argument("it is not a JSON object on one line");
      if (titles_++ == 0) {
        warn(name_ + ": line " + std::to_string(number) +
             ": skipping lines until one is a JSON object, or a CSV header with a plate column" +
             encoding_advice(line));
      }
      return;
    }
    has_json_ = has_json_ || is_json;
    titles_ = 0;
    const std::string snippet = is_json ? std::string(text) : header_ + '\n' + std::string(line);
    ViewSource source(snippet);
    TextInput input(source);
    const auto rows = (is_json ? read_json : read_csv)(input, schema);
    for (Record row; rows->next(row);) take_row(row, reader);
  } catch (const FileError& error) {
    reject(number, cause_in(error.what()));
  } catch (const std::invalid_argument& error) {
    reject(number, error.what());
  }
}

void CameraFeed::take_row(const Record& row, Reader& reader) const {
  for (std::size_t column = 0; column < schema.size(); ++column) {
    const Kind kind = row.values[column].kind;
    if (kind == Kind::other || (kind == Kind::list && column != sources))
      throw std::invalid_argument("the field " + std::string(schema[column].name) +
                                  " has the wrong type");
  }
  const auto cell = [&](Column column) { return trimmed(row.values[column].text); };
  const bool has_place = !cell(latitude).empty() || !cell(longitude).empty();
  if (has_place) reader.move_to(place_at(cell(latitude), cell(longitude)));
  if (has_place && cell(plate).empty()) return;
  if (!plate_key(cell(plate)))
    throw std::invalid_argument("its plate is not 1 to 16 letters and digits, in UTF-8" +
                                encoding_advice(cell(plate)));

  Passage passage{0, std::string(cell(plate)), std::string(cell(seen_class)),
                  sources_in(row.values[sources])};
  if (!cell(time).empty()) {
    passage.time = passage_time(cell(time));
  } else if (!file_.was_backlog() && file_.lag() <= patience_) {
    passage.time = clock_();
  }
  reader.see(std::move(passage));
}

void CameraFeed::reject(std::uint64_t number, std::string_view cause) {
  warn(name_ + ": line " + std::to_string(number) + " is skipped: " + std::string(cause));
  ++bad_rows_;
}

}  // namespace pairgate::toll::roadside
