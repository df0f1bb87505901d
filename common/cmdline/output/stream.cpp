#include "cmdline/output/stream.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "base/text.hpp"

namespace pairgate::cmdline {

Stream Stream::standard_output() { return {STDOUT_FILENO, "standard output"}; }
Stream Stream::standard_error() { return {STDERR_FILENO, "standard error"}; }

void Stream::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor_, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (const int error = errno; error == EAGAIN) {
      pollfd writable{descriptor_, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (error != EINTR) {
      throw std::system_error(error, std::generic_category(),
                              std::string("cannot write to ") + name_);
    }
  }
}

bool Stream::is_terminal() const { return ::isatty(descriptor_) == 1; }

std::size_t Stream::width() const {
  winsize size{};
  return ::ioctl(descriptor_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void say(std::string_view line) { Stream::standard_output().write(printable(line) + '\n'); }
void note(std::string_view line) { Stream::standard_error().write(printable(line) + '\n'); }

}  // namespace pairgate::cmdline
