#include "toll_api/secrets.hpp"

#include <stdexcept>

#include "base/files.hpp"
#include "base/hex.hpp"
#include "base/lock.hpp"
#include "daemon/secret_commands.hpp"
#include "deployment/postgres.hpp"
#include "protocol/hashes.hpp"
#include "secrets/exposure.hpp"
#include "secrets/places.hpp"
#include "tls/sealing.hpp"
#include "toll_store/folder_store.hpp"

namespace pairgate::toll::backend {
namespace {

namespace fs = std::filesystem;
using secrets::Vault;
using secrets::WrappingKey;

constexpr std::size_t max_password_bytes = 256 << 10;

tls::AuthorityKey authority_key(const Vault& vault) {
  return tls::authority_key_in(vault.data() / "tls");
}

bool has_run_in(const fs::path& data) {
  return fs::exists(FolderStore::books_file(data)) || fs::exists(postgres::database_mark(data));
}

bool opens_ca(const Vault& vault, const WrappingKey& key) {
  return tls::opens_authority(vault.data() / "tls", secrets::Box(key));
}

std::optional<WrappingKey> kept_key_of_ca(const Vault& vault) {
  return vault.find([&](const WrappingKey& key) { return opens_ca(vault, key); });
}

std::invalid_argument locked_out(const Vault& vault, const std::string& cause) {
  return std::invalid_argument(
      cause + ". The books are not sealed, and are not lost with that key: to go on without it, " +
      "remove " + quoted(vault.data() / "tls") +
      ". The next start then makes a new CA, which every unit, reader and operator needs in its "
      "profile");
}

// Replicas lose nothing with their key, since they can take the CA from the database again.
WrappingKey replicas_key(const Vault& vault, const fs::path& state) {
  try {
    return vault.make_key(state);
  } catch (const std::invalid_argument&) {
    return WrappingKey::random("this process's memory");
  }
}

WrappingKey new_toll_key(const Vault& vault) {
  try {
    return vault.make_key(vault.data());
  } catch (const std::invalid_argument&) {
    // A folder of the first release must open as it did. Its other secrets are there too.
    const bool is_old = !vault.has_record() && has_run_in(vault.data()) &&
                        authority_key(vault) != tls::AuthorityKey::sealed;
    if (!is_old) throw;
    const fs::path file = vault.data() / secrets::exposed_key_name;
    WrappingKey::random("a new key").save(file);
    return WrappingKey::from_file({file, {}});
  }
}

fs::path password_link(const Vault& vault) { return vault.data() / secrets::console_password_name; }

void link_password(const Vault& vault, const fs::path& target) {
  const fs::path link = password_link(vault);
  if (!fs::is_symlink(link) || fs::read_symlink(link) != target)
    secrets::link_and_overwrite(link, target);
  fs::remove(vault.data() / secrets::kept_password_name);
}

}  // namespace

Secrets::Secrets(const Settings& settings)
    : Secrets(settings, FileLock::wait_for_folder(settings.data)) {}

Secrets::Secrets(const Settings& settings, const FileLock& /*others_wait*/)
    : vault_(service::vault_of(settings)) {
  const bool is_replica = !settings.database.empty();
  const bool is_new = !vault_.has_record() && !has_run_in(settings.data);
  const bool has_sealed_ca = authority_key(vault_) == tls::AuthorityKey::sealed;
  const bool needs_ca_key = has_sealed_ca && !settings.insecure && !is_replica;

  std::optional<WrappingKey> key = vault_.given();
  if (key && needs_ca_key && !opens_ca(vault_, *key))
    throw locked_out(vault_,
                     "the wrapping key in " + key->source() + " does not open the CA's key");
  if (!key && has_sealed_ca) key = kept_key_of_ca(vault_);
  if (!key && needs_ca_key) throw locked_out(vault_, vault_.missing("the CA's key"));
  if (!key) key = vault_.usual();
  if (!key && vault_.has_record() && !is_replica) loss_ = vault_.missing("the enrolment codes");
  if (!key) key = is_replica ? replicas_key(vault_, settings.state) : new_toll_key(vault_);
  vault_.use(*key);
  if (is_new) move_console_password_out(vault_);

  if (!is_replica) return;
  const auto fetch = [&settings] {
    const SecretText secret = passphrase_from(Client(settings.signer), "enrolment codes");
    return WrappingKey::from_secret(view_of(view(secret)), "pairgated");
  };
  shared_codes_.emplace(fetch, &vault_.box());
}

void open_authority(Vault& vault) {
  if (authority_key(vault) != tls::AuthorityKey::sealed) return;
  std::optional<WrappingKey> key = vault.given();
  if (!key) key = kept_key_of_ca(vault);
  if (!key) key = vault.last_given();
  if (!key) throw locked_out(vault, vault.missing("the CA's key"));
  vault.open_with(*key);
}

// A BLS signature is deterministic, and only pairgated makes this one.
SecretText passphrase_from(const Client& signer, const std::string& subject) {
  const Digest digest = tagged_hash("authority", {view_of(subject)});
  const std::string name = "toll/authority/" + to_hex(ByteView(digest).first(6));
  try {
    signer.create_key(name, KeyPurpose::sign, Suite::g1_basic, "PAIRGATE-TOLL-AUTHORITY-V1");
  } catch (const ServiceError& error) {
    if (error.reason() != "KEY_EXISTS") throw;
  }
  Bytes signature = signer.sign(name, digest, 1).signature;
  auto passphrase = to_hex<SecretText>(signature);
  wipe(signature.data(), signature.size());
  return passphrase;
}

fs::path console_password_file(Vault& vault) {
  fs::path link = password_link(vault);
  const auto own = [&] { return vault.own_folder() / secrets::console_password_name; };
  if (fs::is_symlink(link)) {
    // It may be the operator's own, or lead to where the state folder was.
    const bool is_ours =
        fs::read_symlink(link).parent_path().filename() == vault.own_folder().filename();
    if (fs::exists(link) && !(is_ours && fs::exists(own()))) return link;
  } else if (fs::exists(link)) {
    if (fs::exists(own()) || authority_key(vault) == tls::AuthorityKey::sealed)
      move_console_password_out(vault);
    return link;
  } else if (!fs::exists(own()) && !secrets::exposed_in(vault.data()).empty()) {
    return link;
  } else if (!fs::exists(vault.data() / secrets::kept_password_name)) {
    // Deleting the link asks for a new password.
    secrets::remove_and_overwrite(vault.claim_own_folder() / secrets::console_password_name);
  }
  if (!fs::exists(own())) vault.claim_own_folder();
  link_password(vault, own());
  return own();
}

void move_console_password_out(Vault& vault) {
  const fs::path link = password_link(vault);
  if (!fs::is_regular_file(fs::symlink_status(link))) return;
  const fs::path target = vault.claim_own_folder() / secrets::console_password_name;
  secrets::replace_and_overwrite(target, view(read_private(link, max_password_bytes)));
  link_password(vault, target);
}

}  // namespace pairgate::toll::backend
