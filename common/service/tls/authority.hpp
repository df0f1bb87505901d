#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "secrets/vault.hpp"
#include "tls/names.hpp"
#include "tls/x509.hpp"

namespace pairgate::tls {

// The local CA, and its folder. Several processes may share that. Calls throw
// std::invalid_argument, naming the file, if one is unusable.
class Authority {
 public:
  // Whether what is made goes into the folder, or lasts only as long as this process wants it.
  enum class Made { stored, in_memory };

  // Makes the folder and the CA, if they are missing. The vault must outlast it.
  Authority(std::filesystem::path folder, const secrets::Vault& vault);

  // These need no key.
  static std::filesystem::path key_file(const std::filesystem::path& folder);
  static std::filesystem::path root_file(const std::filesystem::path& folder);
  static bool is_new_in(const std::filesystem::path& folder);
  // Null if the folder has no CA.
  static Certificate root_in(const std::filesystem::path& folder);

  // Null if neither of the vault's boxes opens it.
  static Key key_in(const std::filesystem::path& folder, const secrets::Vault& vault);
  // Gives the folder this CA, as one that is in use.
  static void put_in(const std::filesystem::path& folder, const CertifiedKey& signer,
                     const secrets::Vault& vault);

  const Certificate& root() const { return signer_.chain.front(); }
  const Key& key() const { return signer_.key; }

  // As Certificates describes.
  bool is_new() const { return is_new_in(folder_); }
  void mark_in_use() const;
  // As seal_all().
  void seal_files() const;

  // With a root that stands in for this one's, if that is out of date.
  Authority in_date(Made made) const;
  // The stored certificate, or else a new one. With `any_names`, other names are no cause for that.
  // One in memory is made only if the stored one does not serve.
  CertifiedKey server(const Names& names, bool any_names, Made made) const;
  bool is_due_for_renewal(const Certificate& server) const;

  Certificate certify(const std::string& caller, const Key& key) const;

 private:
  std::optional<CertifiedKey> stored_server() const;
  void store(const CertifiedKey& server) const;

  std::filesystem::path folder_;
  const secrets::Vault* vault_;
  CertifiedKey signer_;
};

}  // namespace pairgate::tls
