#pragma once

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>

namespace pairgate::store {

// What SQLite does not notice about the files of a database that is open.
class FileWatch {
 public:
  explicit FileWatch(const std::filesystem::path& file)
      : name_(std::filesystem::canonical(file).string()), opened_(identities()) {}

  // Then writes still succeed, and are lost when the process ends.
  bool was_replaced() const { return identities() != opened_; }

  bool has_less_room_than(std::size_t bytes) const {
    struct statvfs disk{};
    // Some file systems report no sizes.
    if (statvfs(name_.c_str(), &disk) != 0 || disk.f_blocks == 0) return false;
    return (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize < bytes;
  }

 private:
  using Identity = std::pair<dev_t, ino_t>;

  static Identity identity(const std::string& file) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 ? Identity{status.st_dev, status.st_ino} : Identity{};
  }

  std::array<Identity, 2> identities() const { return {identity(name_), identity(name_ + "-wal")}; }

  std::string name_;
  std::array<Identity, 2> opened_;
};

}  // namespace pairgate::store
