#include "tls/sealing.hpp"

#include "secrets/exposure.hpp"
#include "tls/authority.hpp"
#include "tls/sealed_key.hpp"

namespace pairgate::tls {

AuthorityKey authority_key_in(const std::filesystem::path& folder) {
  const std::filesystem::path file = Authority::key_file(folder);
  if (!std::filesystem::exists(file)) return AuthorityKey::none;
  return secrets::holds_private_key(file) ? AuthorityKey::clear : AuthorityKey::sealed;
}

bool opens_authority(const std::filesystem::path& folder, const secrets::Box& box) {
  const ErrorScope errors;
  return read_stored_key(Authority::key_file(folder), box) != nullptr;
}

void mend_seals(const std::filesystem::path& folder, const secrets::Vault& vault) {
  if (authority_key_in(folder) == AuthorityKey::sealed) seal_all(folder, vault);
}

void seal_all(const std::filesystem::path& folder, const secrets::Vault& vault) {
  const ErrorScope errors;
  if (authority_key_in(folder) != AuthorityKey::none) Authority(folder, vault).seal_files();
}

}  // namespace pairgate::tls
