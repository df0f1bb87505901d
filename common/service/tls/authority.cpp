#include "tls/authority.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/lock.hpp"
#include "secrets/exposure.hpp"
#include "secrets/places.hpp"
#include "telemetry/log.hpp"
#include "tls/issue.hpp"
#include "tls/pem.hpp"
#include "tls/sealed_key.hpp"

namespace pairgate::tls {
namespace {

namespace fs = std::filesystem;
using telemetry::Level;

constexpr std::int64_t server_days = 365;
// Long, because a caller's certificate can be revoked at once.
constexpr std::int64_t client_days = 5L * 365;
constexpr std::int64_t renewal_margin = 90 * day;

constexpr const char* root_name = "ca.pem";
constexpr const char* root_key_name = "ca-key.pem";
constexpr const char* new_mark_name = "ca-is-new";
// The certificate and its key share a file, so that they change in one step.
constexpr const char* server_name = "server.pem";

// Makes the folder if need be, and keeps other processes out of it until the result is freed.
FileLock lock_folder(const fs::path& folder) {
  try {
    if (mkdir(folder.c_str(), S_IRWXU) == 0)
      sync_folder(folder / "..");
    else if (errno != EEXIST)
      throw std::system_error(errno, std::generic_category());
    return FileLock::wait_for_folder(folder);
  } catch (const std::system_error& error) {
    throw file_error(folder, "cannot be used: " + error.code().message());
  }
}

void store_root(const fs::path& folder, const Certificate& root) {
  write_private(folder / root_name, to_pem({root}), Existing::replace);
}

}  // namespace

// In this order, a crash at any point leaves a folder that the next start can finish.
Authority::Authority(fs::path folder, const secrets::Vault& vault)
    : folder_(std::move(folder)), vault_(&vault) {
  const auto lock = lock_folder(folder_);
  const bool has_root = fs::exists(folder_ / root_name);
  if (!has_root && !fs::exists(key_file(folder_))) {
    write_private(folder_ / new_mark_name, "", Existing::replace);
    write_private(key_file(folder_), sealed_block(generate_key(), vault.box()), Existing::refuse);
  }
  signer_.key = key_in(folder_, vault);
  if (!signer_.key) {
    throw file_error(key_file(folder_),
                     "is damaged, or is sealed under another wrapping key: give that key, or put "
                     "back a saved copy of the folder; or to go on with a new CA, for which every "
                     "caller needs a new profile, remove " +
                         quoted(folder_));
  }
  if (!has_root) {
    store_root(folder_, issue_root(signer_.key, all_time()));
    telemetry::log(Level::info, "made the local CA", {{"file", (folder_ / root_name).string()}});
  }
  signer_.chain = read_chain(folder_ / root_name);
  if (!belong_together(root(), signer_.key))
    throw file_error(key_file(folder_), std::string("is not the key of ") + root_name);
}

fs::path Authority::key_file(const fs::path& folder) { return folder / root_key_name; }

fs::path Authority::root_file(const fs::path& folder) { return folder / root_name; }

bool Authority::is_new_in(const fs::path& folder) { return fs::exists(folder / new_mark_name); }

Certificate Authority::root_in(const fs::path& folder) {
  return fs::exists(folder / root_name) ? read_chain(folder / root_name).front() : nullptr;
}

Key Authority::key_in(const fs::path& folder, const secrets::Vault& vault) {
  Key key = read_stored_key(key_file(folder), vault.box());
  return key || !vault.spare() ? key : read_stored_key(key_file(folder), *vault.spare());
}

// The root comes last, since it is what makes the folder's CA exist.
void Authority::put_in(const fs::path& folder, const CertifiedKey& signer,
                       const secrets::Vault& vault) {
  const auto lock = lock_folder(folder);
  for (const char* name : {root_name, new_mark_name}) fs::remove(folder / name);
  secrets::replace_and_overwrite(key_file(folder), sealed_block(signer.key, vault.box()));
  store_root(folder, signer.chain.front());
}

void Authority::mark_in_use() const {
  if (fs::remove(folder_ / new_mark_name)) sync_folder(folder_);
}

void Authority::seal_files() const {
  const auto lock = lock_folder(folder_);
  const fs::path file = key_file(folder_);
  const secrets::Box* const spare = vault_->spare();
  if (secrets::holds_private_key(file) || !read_stored_key(file, vault_->box()) ||
      (spare != nullptr && !read_stored_key(file, *spare))) {
    secrets::replace_and_overwrite(
        file, sealed_block(key(), vault_->box()) + (spare ? sealed_block(key(), *spare) : ""));
  }
  // The next start makes another.
  const fs::path server = folder_ / server_name;
  if (fs::exists(server) && (secrets::holds_private_key(server) || !stored_server()))
    secrets::remove_and_overwrite(server);
}

Authority Authority::in_date(Made made) const {
  const auto fault = date_fault(root());
  if (!fault) return *this;
  Authority mended = *this;
  mended.signer_.chain = {issue_root(key(), all_time())};
  if (made == Made::in_memory) return mended;
  const auto lock = lock_folder(folder_);
  store_root(folder_, mended.root());
  telemetry::log(Level::warning,
                 "made the local CA's certificate again, for the same key: a profile whose ca is "
                 "out of date for its client needs this one",
                 {{"file", (folder_ / root_name).string()}, {"cause", "it " + *fault}});
  return mended;
}

// Nothing is lost with one that is damaged, or sealed under an earlier key.
std::optional<CertifiedKey> Authority::stored_server() const {
  const fs::path file = folder_ / server_name;
  try {
    CertifiedKey stored{read_chain(file), read_stored_key(file, vault_->box())};
    if (stored.key && belong_together(stored.chain.front(), stored.key)) return stored;
    return std::nullopt;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

void Authority::store(const CertifiedKey& server) const {
  const fs::path file = folder_ / server_name;
  try {
    secrets::replace_and_overwrite(file,
                                   sealed_block(server.key, vault_->box()) + to_pem(server.chain));
    telemetry::log(Level::info, "made the server's certificate", {{"file", file.string()}});
  } catch (const std::runtime_error& error) {
    // Clients trust the CA, so this one serves just as well from memory.
    telemetry::log(Level::warning, "cannot store the server's certificate",
                   {{"cause", error.what()}});
  }
}

CertifiedKey Authority::server(const Names& names, bool any_names, Made made) const {
  const auto lock = lock_folder(folder_);
  if (const auto stored = stored_server()) {
    const Certificate& leaf = stored->chain.front();
    if (!chain_fault(stored->chain, {root()}, Role::server) &&
        (made == Made::in_memory || !is_due_for_renewal(leaf)) &&
        (any_names || names_in(leaf) == names))
      return *stored;
  }
  const Key key = generate_key();
  CertifiedKey fresh{{issue_server(signer_, key, names, next_days(server_days))}, key};
  if (made == Made::stored) store(fresh);
  return fresh;
}

bool Authority::is_due_for_renewal(const Certificate& server) const {
  // The first case is a clock that has been put back.
  return now() < start_of(server) ||
         (end_of(server) - now() < renewal_margin && end_of(server) < end_of(root()));
}

Certificate Authority::certify(const std::string& caller, const Key& key) const {
  return issue_client(signer_, key, caller, next_days(client_days));
}

}  // namespace pairgate::tls
