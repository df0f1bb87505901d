#include "telemetry/append_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace pairgate::telemetry {
namespace {

[[noreturn]] void fail(int error = errno) {
  throw std::system_error(error, std::generic_category());
}

// As a crash may leave it.
bool ends_mid_line(int descriptor) {
  const off_t size = lseek(descriptor, 0, SEEK_END);
  char last = '\n';
  return size > 0 && pread(descriptor, &last, 1, size - 1) == 1 && last != '\n';
}

int open_to_append(const std::filesystem::path& file) {
  // Were this process a reader of a pipe, it would not notice that the real one had left.
  std::error_code ignored;
  const int access = std::filesystem::is_fifo(file, ignored) ? O_WRONLY : O_RDWR;
  return open(file.c_str(), access | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
}

}  // namespace

AppendFile::AppendFile(const std::filesystem::path& file) : file_(open_to_append(file)) {
  if (!file_.is_open()) fail();
  mid_line_ = ends_mid_line(file_.number());
}

void AppendFile::append(std::string_view lines) {
  if (mid_line_ && write(file_.number(), "\n", 1) != 1) fail();
  mid_line_ = false;
  for (std::size_t done = 0; done < lines.size();) {
    const ssize_t count = write(file_.number(), lines.data() + done, lines.size() - done);
    if (count >= 0) {
      done += count;
    } else if (const int error = errno; error != EINTR) {
      mid_line_ = done > 0 && !take_back(done) && lines[done - 1] != '\n';
      fail(error);
    }
  }
}

// Unless another process has written since, or the file cannot shrink.
bool AppendFile::take_back(std::size_t bytes) const {
  const off_t end = lseek(file_.number(), 0, SEEK_CUR);
  return end >= 0 && lseek(file_.number(), 0, SEEK_END) == end &&
         ftruncate(file_.number(), end - static_cast<off_t>(bytes)) == 0;
}

void AppendFile::sync() const {
  // EINVAL: a pipe or a device has no such step.
  if (fdatasync(file_.number()) != 0 && errno != EINVAL) fail();
}

bool AppendFile::is_at(const std::filesystem::path& file) const {
  struct stat named{};
  struct stat held{};
  return stat(file.c_str(), &named) == 0 && fstat(file_.number(), &held) == 0 &&
         named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

}  // namespace pairgate::telemetry
