#include "base/lock.hpp"

#include <cstdlib>

#include "support/catch.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;

struct LockedFolder {
  LockedFolder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ~LockedFolder() { rmdir(path.c_str()); }

  std::string path = fs::temp_directory_path() / "pairgate-lock-XXXXXX";
};

TEST_CASE_METHOD(LockedFolder, "a folder has one exclusive holder, or any number that share it") {
  using enum FileLock::Mode;
  {
    const FileLock held = FileLock::wait_for_folder(path);
    CHECK(!FileLock::try_folder(path));
    CHECK(!FileLock::try_folder(path, shared));
  }
  const FileLock held = FileLock::wait_for_folder(path, shared);
  CHECK(FileLock::try_folder(path, shared));
  CHECK(!FileLock::try_folder(path));
}

TEST_CASE_METHOD(LockedFolder, "a lock file lasts as long as its lock") {
  const fs::path file = fs::path(path) / "lock";
  auto held = FileLock::try_lock_file(file);
  CHECK(held);
  CHECK(!FileLock::try_lock_file(file));
  CHECK(fs::exists(file));
  held.reset();
  CHECK(!fs::exists(file));
  CHECK(FileLock::try_lock_file(file));
}

TEST_CASE_METHOD(LockedFolder, "a lasting file outlives its lock, and may be a symbolic link") {
  const fs::path file = fs::path(path) / "lock";
  const fs::path link = fs::path(path) / "link";
  fs::create_symlink(file, link);
  auto held = FileLock::try_file(link);
  CHECK(held);
  CHECK(!FileLock::try_file(file));
  held.reset();
  CHECK(fs::is_regular_file(link));
  CHECK(FileLock::try_file(file));
}

TEST_CASE_METHOD(LockedFolder, "a lock that cannot be made names its path and the cause") {
  CHECK_THROWS_WITH(FileLock::try_folder(path + "/none"),
                    "cannot lock \"" + path + "/none\": No such file or directory");
}

}  // namespace
}  // namespace pairgate::test
