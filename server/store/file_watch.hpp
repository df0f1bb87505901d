#pragma once

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>

namespace pairgate::store {

// What SQLite does not notice about the files of a database that is open.
class FileWatch {
 public:
  struct Changes {
    bool is_replaced;  // then writes still succeed, and are lost when the process ends
    bool file;
    bool log;
  };

  explicit FileWatch(const std::filesystem::path& file)
      : name_(std::filesystem::canonical(file).string()),
        log_name_(name_ + "-wal"),
        file_(look_at(name_)),
        log_(look_at(log_name_)) {}

  // What has been written since the last call, by any program. A replacement is reported for good.
  Changes take_changes() {
    const Sight file = look_at(name_);
    const Sight log = look_at(log_name_);
    is_replaced_ = is_replaced_ || file.identity != file_.identity || log.identity != log_.identity;
    return {is_replaced_, std::exchange(file_, file) != file, std::exchange(log_, log) != log};
  }

  // At the last look.
  bool is_replaced() const { return is_replaced_; }
  std::int64_t log_bytes() const { return log_.size; }

  bool has_less_room_than(std::size_t bytes) const {
    struct statvfs disk{};
    // Some file systems report no sizes.
    if (statvfs(name_.c_str(), &disk) != 0 || disk.f_blocks == 0) return false;
    return (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize < bytes;
  }

 private:
  struct Sight {
    std::pair<dev_t, ino_t> identity{};
    std::int64_t size = 0;
    std::pair<std::int64_t, std::int64_t> time{};

    friend bool operator==(const Sight&, const Sight&) = default;
  };

  static Sight look_at(const std::string& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return {};
    return {{status.st_dev, status.st_ino},
            status.st_size,
            {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
  }

  std::string name_;
  std::string log_name_;
  Sight file_;
  Sight log_;
  bool is_replaced_ = false;
};

}  // namespace pairgate::store
