#pragma once

#include <filesystem>
#include <string>

#include "tls/names.hpp"
#include "tls/x509.hpp"

namespace pairgate::tls {

// The local CA, and its folder. Several processes may share that. Calls throw
// std::invalid_argument, naming the file, if one is unusable.
class Authority {
 public:
  // Makes the folder and the CA, if they are missing.
  explicit Authority(std::filesystem::path folder);

  static bool exists_in(const std::filesystem::path& folder);
  // Gives the folder this CA, as one that is in use.
  static void put_in(const std::filesystem::path& folder, const CertifiedKey& signer);

  const Certificate& root() const { return signer_.chain.front(); }
  const Key& key() const { return signer_.key; }

  // As Certificates describes.
  bool is_new() const;
  void mark_in_use() const;

  // The stored certificate, or else a new one. With `any_names`, other names are no cause for that.
  CertifiedKey server(const Names& names, bool any_names) const;
  bool is_due_for_renewal(const Certificate& server) const;

  Certificate certify(const std::string& caller, const Key& key) const;

 private:
  std::filesystem::path folder_;
  CertifiedKey signer_;
};

}  // namespace pairgate::tls
