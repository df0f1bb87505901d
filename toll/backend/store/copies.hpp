// A copy that is served beside its running original, as when a backup is tried out. With one id
// they would share a mark, and each would take the other's commits for a loss of its own.
#pragma once

#include <filesystem>
#include <optional>

#include "base/lock.hpp"
#include "sql/database.hpp"

namespace pairgate::toll::backend {

// For as long as the lock is held, the books with this id are known to be served from this folder.
// Nothing if the state folder cannot be written, which is a problem of its own.
std::optional<FileLock> note_presence(sql::Database& books, const std::filesystem::path& folder,
                                      const std::filesystem::path& state);

// If they are being served from another folder, these books get a new id and a copy of the journal,
// and are flagged as a backup.
void part_from_original(sql::Database& books, const std::filesystem::path& folder,
                        const std::filesystem::path& state);

}  // namespace pairgate::toll::backend
