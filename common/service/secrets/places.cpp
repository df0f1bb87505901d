#include "secrets/places.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <functional>
#include <string>
#include <system_error>

#include "base/file_descriptor.hpp"
#include "base/files.hpp"

namespace pairgate::secrets {
namespace {

namespace fs = std::filesystem;

void overwrite_after(const fs::path& file, const std::function<void()>& unname) {
  const FileDescriptor old(open(file.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  unname();
  sync_folder(fs::absolute(file).parent_path());
  struct stat status{};
  if (!old.is_open() || fstat(old.number(), &status) != 0 || status.st_nlink != 0) return;
  if (!write_all(old.number(), std::string(status.st_size, '\0')) || fsync(old.number()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot overwrite " + quoted(file));
}

}  // namespace

bool is_inside(const fs::path& file, const fs::path& folder) {
  std::error_code unresolved;  // as a pipe is
  const fs::path relative = fs::relative(fs::absolute(file), fs::absolute(folder), unresolved);
  return !relative.empty() && *relative.begin() != "..";
}

Medium medium_of(const fs::path& place) {
  struct statfs system{};
  fs::path nearest = fs::absolute(place);
  while (statfs(nearest.c_str(), &system) != 0 && nearest.has_relative_path())
    nearest = nearest.parent_path();
  switch (static_cast<unsigned>(system.f_type)) {
    case TMPFS_MAGIC:
    case RAMFS_MAGIC:
      return Medium::memory;
    case OVERLAYFS_SUPER_MAGIC:
      return Medium::container;
    default:
      return Medium::disk;
  }
}

void replace_and_overwrite(const fs::path& file, std::string_view content) {
  overwrite_after(file, [&] { write_private(file, content, Existing::replace); });
}

void remove_and_overwrite(const fs::path& file) {
  overwrite_after(file, [&] { fs::remove(file); });
}

void link_and_overwrite(const fs::path& file, const fs::path& target) {
  const fs::path draft = file.string() + ".link";
  fs::remove(draft);
  fs::create_symlink(target, draft);
  overwrite_after(file, [&] { fs::rename(draft, file); });
}

}  // namespace pairgate::secrets
