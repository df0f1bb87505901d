#include "cmdline/input/byte_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "cmdline/errors.hpp"

namespace pairgate::cmdline {
namespace {

constexpr int patience_ms = 20;

FileError unreadable() {
  return FileError("cannot be read: " + std::generic_category().message(errno));
}

}  // namespace

FileSource::FileSource(const std::string& path)
    : descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw unreadable();
  struct stat status{};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

FileSource::~FileSource() { ::close(descriptor_); }

std::size_t FileSource::read(std::span<char> buffer) {
  while (true) {
    pollfd readable{descriptor_, POLLIN, 0};
    if (::poll(&readable, 1, patience_ms) == 0) {
      if (while_waiting_) while_waiting_();
      continue;
    }
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) {
      position_ += count;
      return count;
    }
    if (errno != EINTR && errno != EAGAIN) throw unreadable();
  }
}

std::optional<double> FileSource::share_read() const {
  if (size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_));
}

}  // namespace pairgate::cmdline
