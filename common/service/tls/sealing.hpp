// How the keys in a CA's folder are sealed. Calls throw std::invalid_argument, naming the file, if
// one is unusable.
#pragma once

#include <filesystem>

#include "secrets/vault.hpp"

namespace pairgate::tls {

enum class AuthorityKey { none, clear, sealed };
AuthorityKey authority_key_in(const std::filesystem::path& folder);

bool opens_authority(const std::filesystem::path& folder, const secrets::Box& box);

// Makes a sealed CA open with both of the vault's boxes, if either opens it, and leaves nothing
// that another key sealed. One in the clear stays so.
void mend_seals(const std::filesystem::path& folder, const secrets::Vault& vault);
// The same, but it leaves no key in the clear.
void seal_all(const std::filesystem::path& folder, const secrets::Vault& vault);

}  // namespace pairgate::tls
