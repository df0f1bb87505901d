#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <stop_token>
#include <system_error>
#include <thread>

#include "cmdline/errors.hpp"
#include "cmdline/input/byte_source.hpp"

namespace pairgate::toll::roadside {

// A file that grows, a FIFO whose writers come and go, or standard input. Only the last has an end.
class FollowedFile final : public cmdline::ByteSource {
 public:
  // What read() throws besides FileError.
  struct Stopped {};
  struct Restarted {};  // the file was cut short or replaced, and is now read from its start

  // A file that is missing is waited for, if its folder exists.
  explicit FollowedFile(std::string path) : path_(std::move(path)) {
    if (!open() && !std::filesystem::is_directory(std::filesystem::absolute(path_).parent_path()))
      throw cmdline::FileError("its folder does not exist");
    backlog_ = S_ISREG(opened_.st_mode) ? opened_.st_size : 0;
  }
  FollowedFile(const FollowedFile&) = delete;
  FollowedFile& operator=(const FollowedFile&) = delete;
  ~FollowedFile() override { close(); }

  bool exists() const { return descriptor_ >= 0; }
  void stop_on(std::stop_token stop) { stop_ = std::move(stop); }

  // Of the bytes that were read last: whether they were there before it was opened, and otherwise
  // how long they may have waited.
  bool was_backlog() const { return was_backlog_; }
  std::chrono::nanoseconds lag() const { return Steady::now() - written_after_; }

  std::size_t read(std::span<char> buffer) override {
    was_backlog_ = position_ < backlog_;
    if (was_backlog_)
      buffer = buffer.first(std::min<off_t>(std::ssize(buffer), backlog_ - position_));
    while (true) {
      const bool is_last = stop_.stop_requested();
      const Steady::time_point asked = Steady::now();
      const std::optional<std::size_t> count = read_ready(buffer);
      written_after_ = drained_;
      if (count.value_or(0) < buffer.size()) drained_ = asked;
      if (is_last && (!count || ++reads_since_stop_ > most_reads_since_stop)) throw Stopped();
      if (count) return *count;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }

 private:
  using Steady = std::chrono::steady_clock;
  static constexpr int most_reads_since_stop = 16;

  static cmdline::FileError unreadable(int error) {
    return cmdline::FileError("cannot be read: " + std::generic_category().message(error));
  }

  bool open() {
    descriptor_ = path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor_ < 0 && errno == ENOENT) return false;
    if (descriptor_ < 0 || fstat(descriptor_, &opened_) != 0) throw unreadable(errno);
    if (S_ISDIR(opened_.st_mode)) {
      close();
      throw unreadable(EISDIR);
    }
    return true;
  }

  void close() {
    if (exists()) ::close(descriptor_);
    descriptor_ = -1;
  }

  // Nothing if there is nothing yet.
  std::optional<std::size_t> read_ready(std::span<char> buffer) {
    if (!exists() && !open()) return std::nullopt;
    pollfd readable{descriptor_, POLLIN, 0};
    const bool is_ready = poll(&readable, 1, 0) > 0;
    const ssize_t count = is_ready ? ::read(descriptor_, buffer.data(), buffer.size()) : 0;
    if (count < 0 && errno != EINTR && errno != EAGAIN) throw unreadable(errno);
    if (count > 0) {
      position_ += count;
      return count;
    }
    if (path_ == "-") return is_ready && count == 0 ? std::optional<std::size_t>(0) : std::nullopt;

    struct stat named{};
    if (stat(path_.c_str(), &named) != 0) return std::nullopt;
    if (named.st_ino != opened_.st_ino || named.st_dev != opened_.st_dev ||
        (S_ISREG(named.st_mode) && named.st_size < position_)) {
      close();
      position_ = backlog_ = 0;
      throw Restarted();
    }
    return std::nullopt;
  }

  std::string path_;
  int descriptor_ = -1;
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
