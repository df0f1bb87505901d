#include "tls/sharing.hpp"

#include "tls/authority.hpp"
#include "tls/pem.hpp"

namespace pairgate::tls {

std::string authority_root(const std::filesystem::path& folder) {
  const ErrorScope errors;
  return Authority::exists_in(folder) ? to_pem({Authority(folder).root()}) : "";
}

bool share_authority(const std::filesystem::path& folder, SharedAuthority& shared,
                     const Passphrase& passphrase) {
  const ErrorScope errors;
  if (!shared.root.empty() && authority_root(folder) != shared.root) {
    if (Authority::exists_in(folder) && !Authority(folder).is_new()) {
      throw file_error(folder,
                       "has another CA than the database: move that folder away, to take "
                       "the database's");
    }
    if (shared.sealed_key.empty()) {
      throw std::invalid_argument(
          "the database does not have the CA's key yet: first start a replica on the data folder "
          "that it was moved from");
    }
    const CertifiedKey signer{parse_chain(shared.root),
                              unseal_key(shared.sealed_key, view(passphrase(shared.root)))};
    if (signer.chain.empty() || !signer.key || !belong_together(signer.chain.front(), signer.key))
      throw std::invalid_argument(
          "the database's CA is damaged, or sealed by a key that is gone: set sealed_key to '' in "
          "the table authority, and start a replica whose folder has that CA");
    Authority::put_in(folder, signer);
  }
  const Authority authority(folder);
  if (!shared.sealed_key.empty()) {
    // Else a replica that died at its first start would replace the administrator at its second.
    authority.mark_in_use();
    return false;
  }
  shared.root = to_pem({authority.root()});
  shared.sealed_key = sealed_pem(authority.key(), view(passphrase(shared.root)));
  return true;
}

}  // namespace pairgate::tls
