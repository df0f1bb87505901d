#include "tls/sharing.hpp"

#include "tls/authority.hpp"
#include "tls/pem.hpp"

namespace pairgate::tls {

std::string authority_root(const std::filesystem::path& folder) {
  const ErrorScope errors;
  const Certificate root = Authority::root_in(folder);
  return root ? to_pem({root}) : "";
}

bool share_authority(const std::filesystem::path& folder, SharedAuthority& shared,
                     const Passphrase& passphrase) {
  const ErrorScope errors;
  const Certificate own = Authority::root_in(folder);
  const Chain theirs = parse_chain(shared.root);
  // By the key, since a root that was out of date has been made again.
  const bool is_same = own && !theirs.empty() &&
                       digest_of(public_key_of(own)) == digest_of(public_key_of(theirs.front()));
  const bool is_locked_out =
      is_same && !shared.sealed_key.empty() && !Authority::key_in(folder, passphrase.vault);
  if (!shared.root.empty() && (!is_same || is_locked_out)) {
    if (own && !is_same && !Authority::is_new_in(folder)) {
      throw file_error(folder,
                       "has another CA than the database: move that folder away, to take "
                       "the database's");
    }
    if (shared.sealed_key.empty()) {
      throw std::invalid_argument(
          "the database does not have the CA's key yet: first start a replica on the data folder "
          "that it was moved from");
    }
    const CertifiedKey signer{theirs,
                              unseal_key(shared.sealed_key, view(passphrase.of_root(shared.root)))};
    if (signer.chain.empty() || !signer.key || !belong_together(signer.chain.front(), signer.key))
      throw std::invalid_argument(
          "the database's CA is damaged, or sealed by a key that is gone: set sealed_key to '' in "
          "the table authority, and start a replica whose folder has that CA");
    Authority::put_in(folder, signer, passphrase.vault);
  }
  const Authority authority(folder, passphrase.vault);
  if (!shared.sealed_key.empty()) {
    // Else a replica that died at its first start would replace the administrator at its second.
    authority.mark_in_use();
    return false;
  }
  shared.root = to_pem({authority.root()});
  shared.sealed_key = sealed_pem(authority.key(), view(passphrase.of_root(shared.root)));
  return true;
}

}  // namespace pairgate::tls
