#pragma once

#include <sys/stat.h>

#include <chrono>
#include <stop_token>

#include "cmdline/input/byte_source.hpp"

namespace pairgate::toll::roadside {

using namespace cmdline;

// A file that grows, a FIFO whose writers come and go, or standard input. Only the last has an end.
class FollowedFile final : public ByteSource {
 public:
  // What read() throws besides FileError.
  struct Stopped {};
  struct Restarted {};  // the file was cut short or replaced, and is now read from its start

  // A file that is missing is waited for, if its folder exists.
  explicit FollowedFile(std::string path);

  bool exists() const { return file_.is_open(); }
  void stop_on(std::stop_token stop) { stop_ = std::move(stop); }

  // Of the bytes that were read last: whether they were there before it was opened, and otherwise
  // how long they may have waited.
  bool was_backlog() const { return was_backlog_; }
  std::chrono::nanoseconds lag() const { return Steady::now() - written_after_; }

  std::size_t read(std::span<char> buffer) override;

 private:
  using Steady = std::chrono::steady_clock;
  static constexpr int most_reads_since_stop = 16;

  bool open();

  // Nothing if there is nothing yet.
  std::optional<std::size_t> read_ready(std::span<char> buffer);

  std::string path_;
  FileDescriptor file_;
  struct stat opened_{};
  off_t position_ = 0;
  off_t backlog_ = 0;
  bool was_backlog_ = false;
  Steady::time_point drained_ = Steady::now();
  Steady::time_point written_after_ = drained_;
  std::stop_token stop_;
  int reads_since_stop_ = 0;
};

}  // namespace pairgate::toll::roadside
