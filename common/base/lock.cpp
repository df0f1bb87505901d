#include "base/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "base/files.hpp"

namespace pairgate {
namespace {

namespace fs = std::filesystem;

constexpr int as_folder = O_RDONLY | O_DIRECTORY;

int operation_of(FileLock::Mode mode) { return mode == FileLock::Mode::shared ? LOCK_SH : LOCK_EX; }

// Not open if another holds the lock.
FileDescriptor open_locked(const fs::path& path, int flags, int operation) {
  FileDescriptor opened(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (opened.is_open() && TEMP_FAILURE_RETRY(flock(opened.number(), operation)) == 0) return opened;
  const int error = errno;
  if (error == EWOULDBLOCK) return FileDescriptor();
  throw std::system_error(error, std::generic_category(), "cannot lock " + quoted(path));
}

}  // namespace

FileLock FileLock::wait_for_folder(const fs::path& folder, Mode mode) {
  return {open_locked(folder, as_folder, operation_of(mode)), {}};
}

std::optional<FileLock> FileLock::try_folder(const fs::path& folder, Mode mode) {
  FileDescriptor held = open_locked(folder, as_folder, operation_of(mode) | LOCK_NB);
  if (!held.is_open()) return std::nullopt;
  return FileLock(std::move(held), {});
}

std::optional<FileLock> FileLock::try_file(const fs::path& file) {
  FileDescriptor held = open_locked(file, O_RDWR | O_CREAT, LOCK_EX | LOCK_NB);
  if (!held.is_open()) return std::nullopt;
  return FileLock(std::move(held), {});
}

std::optional<FileLock> FileLock::try_lock_file(const fs::path& file) {
  FileDescriptor held = open_locked(file, O_RDWR | O_CREAT | O_NOFOLLOW, LOCK_EX | LOCK_NB);
  // The last holder may have deleted this file since it was opened.
  struct stat opened{};
  struct stat named{};
  if (!held.is_open() || fstat(held.number(), &opened) != 0 || stat(file.c_str(), &named) != 0 ||
      opened.st_ino != named.st_ino)
    return std::nullopt;
  return FileLock(std::move(held), file);
}

FileLock::~FileLock() {
  if (held_.is_open() && !lock_file_.empty()) unlink(lock_file_.c_str());
}

}  // namespace pairgate
