#include "base/files.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <system_error>

#include "base/file_descriptor.hpp"

namespace pairgate {
namespace {

namespace fs = std::filesystem;

std::string failure(const char* action, const fs::path& file, int error = errno) {
  return std::string("cannot ") + action + " \"" + file.string() +
         "\": " + std::generic_category().message(error);
}

}  // namespace

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = write(descriptor, content.data(), content.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) content.remove_prefix(count);
  }
  return true;
}

bool move_into_place(const std::string& draft, const fs::path& file, Existing existing) {
  if (existing == Existing::replace) return std::rename(draft.c_str(), file.c_str()) == 0;
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, file.c_str(), RENAME_NOREPLACE) == 0)
    return true;
  // Some network file systems lack that flag.
  return errno == EINVAL && link(draft.c_str(), file.c_str()) == 0 && unlink(draft.c_str()) == 0;
}

SecretText read_private(const fs::path& file, std::size_t max_bytes) {
  const FileDescriptor source(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!source.is_open()) throw std::invalid_argument(failure("read", file));

  SecretText text;
  std::size_t size = 0;
  while (size <= max_bytes) {
    if (size == text.size()) text.resize(std::min(2 * size + 4096, max_bytes + 1));
    const ssize_t count = read(source.number(), text.data() + size, text.size() - size);
    if (count < 0 && errno != EINTR) throw std::invalid_argument(failure("read", file));
    if (count == 0) return {text.data(), text.data() + size};
    if (count > 0) size += count;
  }
  throw std::invalid_argument('"' + file.string() + "\" is longer than the limit of " +
                              std::to_string(max_bytes) + " bytes");
}

void write_private(const fs::path& file, std::string_view content, Existing existing) {
  std::string draft = file.string() + ".XXXXXX";
  const FileDescriptor target(mkostemp(draft.data(), O_CLOEXEC));
  if (!target.is_open()) throw std::runtime_error(failure("write", file));
  if (!write_all(target.number(), content) || fsync(target.number()) != 0 ||
      !move_into_place(draft, file, existing)) {
    const int error = errno;
    unlink(draft.c_str());
    throw std::runtime_error(failure("write", file, error));
  }
  sync_folder(fs::absolute(file).parent_path());
}

void sync_folder(const fs::path& folder) {
  const FileDescriptor names(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // EINVAL: this file system has no such step.
  if (!names.is_open() || (fsync(names.number()) != 0 && errno != EINVAL))
    throw std::runtime_error(failure("sync", folder));
}

void sync_if_possible(const fs::path& file) {
  if (!fs::is_regular_file(file)) return;
  std::error_code nameless;  // as a deleted file that is still open is
  for (const fs::path& path : {file, fs::canonical(file, nameless).parent_path()}) {
    const FileDescriptor opened(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (opened.is_open() && fsync(opened.number()) != 0 && errno != EINVAL && errno != EROFS)
      throw std::runtime_error(failure("sync", path));
  }
}

void forbid_core_dumps() {
  // The limit alone is ignored where dumps are piped to a collector.
  const rlimit none{0, 0};
  if (setrlimit(RLIMIT_CORE, &none) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot turn core dumps off");
}

}  // namespace pairgate
