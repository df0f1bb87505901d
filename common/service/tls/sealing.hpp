// How the keys in a CA's folder are sealed. Calls throw std::invalid_argument, naming the file, if
// one is unusable.
#pragma once

#include <filesystem>

#include "secrets/vault.hpp"

namespace pairgate::tls {

enum class AuthorityKey { none, clear, sealed };
AuthorityKey authority_key_in(const std::filesystem::path& folder);

bool opens_authority(const std::filesystem::path& folder, const secrets::Box& box);

// Whether the key in `clear`, which is not sealed, is that of the root in `kept`.
bool is_same_authority(const std::filesystem::path& kept, const std::filesystem::path& clear);
// The root and its key, as they are stored. Makes the folder, and writes only what differs.
void copy_authority(const std::filesystem::path& from, const std::filesystem::path& to);

// Makes a sealed CA open with both of the vault's boxes, if either opens it, and leaves nothing
// that another key sealed. One in the clear stays so.
void mend_seals(const std::filesystem::path& folder, const secrets::Vault& vault);
// The same, but it leaves no key in the clear.
void seal_all(const std::filesystem::path& folder, const secrets::Vault& vault);

}  // namespace pairgate::tls
