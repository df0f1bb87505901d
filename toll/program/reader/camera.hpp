// The camera's feed. It is read a line at a time, so that a broken row spoils no other.
#pragma once

#include <atomic>

#include "cmdline/input/record.hpp"
#include "program/reader/followed_file.hpp"
#include "reader/reader.hpp"

namespace pairgate::toll::roadside {

// A line on standard error. It never holds a plate.
void note(const std::string& text);

// The one spelling of an IP:PORT, by which the radio's sources and the camera's are compared.
std::optional<std::string> source_named(std::string_view text);

// Both in degrees. Throws std::invalid_argument.
Place place_at(std::string_view latitude, std::string_view longitude);

class Camera {
 public:
  // A row with no time passed now, unless it may have waited for longer than `patience`.
  Camera(const std::string& path, Clock clock, std::chrono::nanoseconds patience);

  // Until it is stopped, or standard input ends. Throws FileError if the feed is not text.
  void feed(Reader& reader, std::stop_token stop);

  std::uint64_t bad_rows() const { return bad_rows_; }

 private:
  void read_lines(cmdline::TextInput& input, Reader& reader);
  void take_line(std::string_view line, std::uint64_t number, Reader& reader);
  void take_row(const cmdline::Record& row, Reader& reader) const;
  void reject(std::uint64_t number, std::string_view cause);

  std::string path_;
  std::string name_;
  FollowedFile file_;
  Clock clock_;
  std::chrono::nanoseconds patience_;
  std::string header_;
  bool has_json_ = false;
  std::uint64_t titles_ = 0;  // lines that are bad rows, unless a header or JSON follows
  std::atomic<std::uint64_t> bad_rows_ = 0;
};

}  // namespace pairgate::toll::roadside
