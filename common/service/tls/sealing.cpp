#include "tls/sealing.hpp"

#include "base/files.hpp"
#include "base/state_folder.hpp"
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

bool is_same_authority(const std::filesystem::path& kept, const std::filesystem::path& clear) {
  const ErrorScope errors;
  const Certificate root = Authority::root_in(kept);
  const Key key = read_stored_key(Authority::key_file(clear),
                                  secrets::Box(secrets::WrappingKey::random("no key")));
  return root && key && belong_together(root, key);
}

// The root comes last, since it is what makes a folder's CA exist.
void copy_authority(const std::filesystem::path& from, const std::filesystem::path& to) {
  constexpr std::size_t max_bytes = 1 << 20;
  const SecretText key = read_private(Authority::key_file(from), max_bytes);
  const SecretText root = read_private(Authority::root_file(from), max_bytes);
  const auto holds = [&](const std::filesystem::path& file, const SecretText& text) {
    return std::filesystem::exists(file) && read_private(file, max_bytes) == text;
  };
  if (holds(Authority::key_file(to), key) && holds(Authority::root_file(to), root)) return;
  make_private_folders(to);
  std::filesystem::remove(Authority::root_file(to));
  write_private(Authority::key_file(to), view(key), Existing::replace);
  write_private(Authority::root_file(to), view(root), Existing::replace);
}

void mend_seals(const std::filesystem::path& folder, const secrets::Vault& vault) {
  if (authority_key_in(folder) == AuthorityKey::sealed) seal_all(folder, vault);
}

void seal_all(const std::filesystem::path& folder, const secrets::Vault& vault) {
  const ErrorScope errors;
  if (authority_key_in(folder) != AuthorityKey::none) Authority(folder, vault).seal_files();
}

}  // namespace pairgate::tls
