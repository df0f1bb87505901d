#include "program/reader/followed_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

namespace pairgate::toll::roadside {

FollowedFile::FollowedFile(std::string path) : path_(std::move(path)) {
  if (!open() && !std::filesystem::is_directory(std::filesystem::absolute(path_).parent_path()))
    throw FileError("its folder does not exist");
  backlog_ = S_ISREG(opened_.st_mode) ? opened_.st_size : 0;
}

std::size_t FollowedFile::read(std::span<char> buffer) {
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

bool FollowedFile::open() {
  file_ = FileDescriptor(path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!exists() && errno == ENOENT) return false;
  if (!exists() || fstat(file_.number(), &opened_) != 0) throw unreadable(errno);
  if (S_ISDIR(opened_.st_mode)) throw unreadable(EISDIR);
  return true;
}

std::optional<std::size_t> FollowedFile::read_ready(std::span<char> buffer) {
  if (!exists() && !open()) return std::nullopt;
  pollfd readable{file_.number(), POLLIN, 0};
  const bool is_ready = poll(&readable, 1, 0) > 0;
  const ssize_t count = is_ready ? ::read(file_.number(), buffer.data(), buffer.size()) : 0;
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
    file_ = FileDescriptor();
    position_ = backlog_ = 0;
    throw Restarted();
  }
  return std::nullopt;
}

}  // namespace pairgate::toll::roadside
