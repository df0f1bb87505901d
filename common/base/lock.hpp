#pragma once

#include <filesystem>
#include <optional>

#include "base/file_descriptor.hpp"

namespace pairgate {

// A lock among processes, and among one process's threads. It ends with this object, or with the
// process. Failures are std::system_error, and name the path.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  static FileLock wait_for_folder(const std::filesystem::path& folder, Mode mode = Mode::exclusive);

  // These give nothing if another holds the lock.
  static std::optional<FileLock> try_folder(const std::filesystem::path& folder,
                                            Mode mode = Mode::exclusive);
  // The file is made if it is missing, and stays. It may be a symbolic link.
  static std::optional<FileLock> try_file(const std::filesystem::path& file);
  // The file is made for the lock, and is deleted with it.
  static std::optional<FileLock> try_lock_file(const std::filesystem::path& file);

  FileLock(FileLock&&) noexcept = default;
  ~FileLock();

 private:
  FileLock(FileDescriptor held, std::filesystem::path lock_file)
      : held_(std::move(held)), lock_file_(std::move(lock_file)) {}

  FileDescriptor held_;
  std::filesystem::path lock_file_;  // empty unless it is to be deleted
};

}  // namespace pairgate
