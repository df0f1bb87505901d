// The camera's feed. It is read a line at a time, so that a broken row spoils no other.
#pragma once

#include <atomic>

#include "cmdline/input/record.hpp"
#include "program/reader/followed_file.hpp"
#include "reader/reader.hpp"

namespace pairgate::toll::roadside {

// A line on standard error. It never holds a plate.
void warn(const std::string& text);

// Both in degrees. Throws std::invalid_argument.
Place place_at(std::string_view latitude, std::string_view longitude);

class CameraFeed {
 public:
  // A row with no time passed now, unless it may have waited for longer than `patience`.
  CameraFeed(const std::string& path, std::string encoding, Clock clock,
             std::chrono::nanoseconds patience);

  // Until it is stopped, or standard input ends. Throws FileError if the feed is not text.
  void feed(Reader& reader, std::stop_token stop);

  std::uint64_t bad_rows() const { return bad_rows_; }

 private:
  void read_lines(TextInput& input, Reader& reader);
  void take_line(std::string_view line, std::uint64_t number, Reader& reader);
  void take_row(const Record& row, Reader& reader) const;
  void reject(std::uint64_t number, std::string_view cause);

  std::string path_;
  std::string name_;
  std::string encoding_;
  FollowedFile file_;
  Clock clock_;
  std::chrono::nanoseconds patience_;
  std::string header_;
  bool has_json_ = false;
  std::uint64_t titles_ = 0;  // lines that are bad rows, unless a header or JSON follows
  std::atomic<std::uint64_t> bad_rows_ = 0;
};

}  // namespace pairgate::toll::roadside
