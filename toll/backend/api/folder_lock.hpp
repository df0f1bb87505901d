#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <system_error>

#include "base/files.hpp"

namespace pairgate::toll::backend {

// Among the processes that share a data folder.
class FolderLock {
 public:
  // `how` is for flock(). Throws std::system_error.
  FolderLock(const std::filesystem::path& folder, int how)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ >= 0 && flock(descriptor_, how) == 0) return;
    const int error = errno;
    close(descriptor_);
    throw std::system_error(error, std::generic_category(), "cannot lock " + quoted(folder));
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace pairgate::toll::backend
