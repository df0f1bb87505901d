// What the tests of restores share.
#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "folder.hpp"
#include "store/restore.hpp"
#include "store/schema.hpp"

namespace pairgate::test {

// A folder that has backups.
struct Archived : Folder {
  std::filesystem::path saved(const std::string& name) const { return archive.path() / name; }
  void back_up(const std::string& name = "backup") const {
    store::back_up(database, saved(name), wrapping_key());
  }

  // Beside the ring if that is open, and it then reloads.
  store::Restored restore(const std::filesystem::path& file,
                          const keys::WrappingKey& key = wrapping_key(),
                          const keys::WrappingKey& its_key = wrapping_key()) {
    store::Backup backup(file, database);
    backup.unlock(its_key);
    store::Restored restored = backup.restore_to_sqlite(
        {.key = key, .state = archive.path(), .is_served = ring != nullptr, .is_successor = true});
    if (ring) {
      refresh();
    } else {
      reopen(key);
    }
    return restored;
  }
  store::Restored restore() { return restore(saved("backup")); }

  void lose() {
    close();
    for (const char* suffix : sql::file_suffixes)
      std::filesystem::remove(database.string() + suffix);
  }

  KeyState state_of(const std::string& name, std::uint32_t version = 1) const {
    return ring->find(name)->versions.at(version - 1).state;
  }

  void destroy(const std::string& name, std::uint32_t version = 1) const {
    ring->disable(name, version);
    ring->destroy(name, version);
  }

  ScratchFolder archive;
};

}  // namespace pairgate::test
