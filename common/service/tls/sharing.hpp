// One local CA for several replicas, each with a folder of its own.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "base/files.hpp"
#include "secrets/vault.hpp"

namespace pairgate::tls {

// In PEM. What is not shared yet is empty.
struct SharedAuthority {
  std::string root;
  std::string sealed_key;  // encrypted PKCS #8
};

// What opens the CA's key.
struct Passphrase {
  // In the database. It is the same for the same root on every replica, and is not to be had from
  // the database alone.
  std::function<SecretText(const std::string& root)> of_root;
  // In this replica's folder.
  const secrets::Vault& vault;
};

// Empty if the folder has no CA.
std::string authority_root(const std::filesystem::path& folder);

// Fills in what the folder or `shared` lacks, and returns whether `shared` has changed. Throws
// std::invalid_argument if they have different CAs.
bool share_authority(const std::filesystem::path& folder, SharedAuthority& shared,
                     const Passphrase& passphrase);

}  // namespace pairgate::tls
