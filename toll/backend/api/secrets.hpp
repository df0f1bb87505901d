// The toll's wrapping key, and what rests on it: the CA's key and the enrolment codes. The books
// are not sealed, so they outlast that key.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/lock.hpp"
#include "secrets/vault.hpp"
#include "toll_api/server.hpp"

namespace pairgate::toll::backend {

class Secrets {
 public:
  // Finds or makes the key, before the books are opened. The settings must outlast it. Throws
  // std::invalid_argument if a sealed CA is needed and its key is missing, or if a new key has no
  // safe place.
  explicit Secrets(const Settings& settings);

  secrets::Vault& vault() { return vault_; }
  // For the enrolment codes. On PostgreSQL its key comes from pairgated, so replicas share it.
  const secrets::Box& codes() const { return shared_codes_ ? *shared_codes_ : vault_.box(); }
  // For the log, if the folder's key was missing and another has taken its place.
  const std::string& loss() const { return loss_; }

 private:
  Secrets(const Settings& settings, const FileLock& others_wait);

  secrets::Vault vault_;
  std::optional<secrets::Box> shared_codes_;
  std::string loss_;
};

// For a command that needs the CA. It makes no key, and records none.
void open_authority(secrets::Vault& vault);

// A secret that all who use this pairgated get, and that the toll's database does not give.
SecretText passphrase_from(const Client& signer, const std::string& subject);

// Makes DATA/console.password lead to the state folder, unless an earlier release left it there.
// Returns the file that holds the password, which is missing if a new one is wanted.
std::filesystem::path console_password_file(secrets::Vault& vault);
void move_console_password_out(secrets::Vault& vault);

}  // namespace pairgate::toll::backend
