#include "disk.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace pairgate::bench {
namespace {

bool is_on_disk(const std::filesystem::path& folder) {
  struct statfs info{};
  return statfs(folder.c_str(), &info) == 0 && info.f_type != TMPFS_MAGIC &&
         info.f_type != RAMFS_MAGIC;
}

}  // namespace

void prefer_scratch_on_disk() {
  constexpr const char* fallback = "/var/tmp";
  if (!is_on_disk(std::filesystem::temp_directory_path()) && is_on_disk(fallback))
    setenv("TMPDIR", fallback, 1);  // NOLINT(concurrency-mt-unsafe)
}

std::string scratch_disk() {
  std::string folder = std::filesystem::temp_directory_path();
  if (!is_on_disk(folder))
    throw std::runtime_error(folder + " is in memory: set TMPDIR to a folder on a disk");
  return folder;
}

}  // namespace pairgate::bench
