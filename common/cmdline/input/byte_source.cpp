#include "cmdline/input/byte_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace pairgate::cmdline {

FileError unreadable(int error) {
  return FileError("cannot be read: " + std::generic_category().message(error));
}

std::size_t ViewSource::read(std::span<char> buffer) {
  const std::size_t count = rest_.copy(buffer.data(), buffer.size());
  rest_.remove_prefix(count);
  return count;
}

FileSource::FileSource(const std::string& path)
    : file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_.is_open()) throw unreadable(errno);
  struct stat status{};
  if (::fstat(file_.number(), &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

std::size_t FileSource::read(std::span<char> buffer) {
  constexpr int patience_ms = 20;
  while (true) {
    pollfd readable{file_.number(), POLLIN, 0};
    if (::poll(&readable, 1, patience_ms) == 0) {
      if (while_waiting_) while_waiting_();
      continue;
    }
    const ssize_t count = ::read(file_.number(), buffer.data(), buffer.size());
    if (count >= 0) {
      position_ += count;
      return count;
    }
    if (errno != EINTR && errno != EAGAIN) throw unreadable(errno);
  }
}

std::optional<double> FileSource::share_read() const {
  if (size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_));
}

}  // namespace pairgate::cmdline
