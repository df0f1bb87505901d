// The other databases that lie beside an SQLite file: those that a restore has replaced, and the
// drafts that a crash has left.
#pragma once

#include <filesystem>

#include "keys/key_store.hpp"

namespace pairgate::store {

// A new name for what a restore replaces.
std::filesystem::path replaced_name(const std::filesystem::path& file);
std::filesystem::path draft_name(const std::filesystem::path& file, const char* suffix = "");

// As KeyStore::erase_from_copies(). A draft is deleted. A replaced database may be all that holds
// other keys, so it stays; if it is damaged, only what can be read of it does. Throws Refusal.
void erase_beside(const std::filesystem::path& file, const keys::KeyRecord& destroyed);
// The same, and from the file itself, for one that is no longer served.
void erase_from_moved(const std::filesystem::path& file, const keys::KeyRecord& destroyed);

}  // namespace pairgate::store
