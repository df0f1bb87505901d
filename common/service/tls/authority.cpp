#include "tls/authority.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "base/lock.hpp"
#include "telemetry/log.hpp"
#include "tls/issue.hpp"
#include "tls/pem.hpp"

namespace pairgate::tls {
namespace {

namespace fs = std::filesystem;
using telemetry::Level;

constexpr std::int64_t root_days = 30L * 365;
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

// In this order, a crash at any point leaves a folder that the next start can finish.
void make_missing_files(const fs::path& folder) {
  if (fs::exists(folder / root_name)) return;
  if (!fs::exists(folder / root_key_name)) {
    write_private(folder / new_mark_name, "", Existing::replace);
    write_private(folder / root_key_name, view(private_pem(generate_key())), Existing::refuse);
  }
  const Key key = read_private_key(folder / root_key_name, Readers::owner);
  write_private(folder / root_name, to_pem({issue_root(key, next_days(root_days))}),
                Existing::refuse);
  telemetry::log(Level::info, "made the local CA", {{"file", (folder / root_name).string()}});
}

void store(const fs::path& file, const CertifiedKey& server) {
  SecretText content = private_pem(server.key);
  const std::string chain = to_pem(server.chain);
  content.insert(content.end(), chain.begin(), chain.end());
  try {
    write_private(file, view(content), Existing::replace);
    telemetry::log(Level::info, "made the server's certificate", {{"file", file.string()}});
  } catch (const std::runtime_error& error) {
    // Clients trust the CA, so this one serves just as well from memory.
    telemetry::log(Level::warning, "cannot store the server's certificate",
                   {{"cause", error.what()}});
  }
}

}  // namespace

Authority::Authority(fs::path folder) : folder_(std::move(folder)) {
  const auto lock = lock_folder(folder_);
  make_missing_files(folder_);
  signer_ = {read_chain(folder_ / root_name),
             read_private_key(folder_ / root_key_name, Readers::owner)};
  if (!belong_together(root(), signer_.key))
    throw file_error(folder_ / root_key_name, std::string("is not the key of ") + root_name);
  if (const auto fault = date_fault(root())) {
    throw file_error(folder_ / root_name,
                     *fault + ": if the clock is right, remove this file to have it made again");
  }
}

bool Authority::exists_in(const fs::path& folder) { return fs::exists(folder / root_name); }

// The root comes last, since it is what makes the folder's CA exist.
void Authority::put_in(const fs::path& folder, const CertifiedKey& signer) {
  const auto lock = lock_folder(folder);
  for (const char* name : {root_name, new_mark_name}) fs::remove(folder / name);
  write_private(folder / root_key_name, view(private_pem(signer.key)), Existing::replace);
  write_private(folder / root_name, to_pem(signer.chain), Existing::refuse);
}

bool Authority::is_new() const { return fs::exists(folder_ / new_mark_name); }

void Authority::mark_in_use() const {
  if (fs::remove(folder_ / new_mark_name)) sync_folder(folder_);
}

CertifiedKey Authority::server(const Names& names, bool any_names) const {
  const auto lock = lock_folder(folder_);
  const fs::path file = folder_ / server_name;
  if (fs::exists(file)) {
    CertifiedKey stored{read_chain(file), read_private_key(file, Readers::owner)};
    const Certificate& leaf = stored.chain.front();
    if (belong_together(leaf, stored.key) && !chain_fault(stored.chain, {root()}, Role::server) &&
        !is_due_for_renewal(leaf) && (any_names || names_in(leaf) == names))
      return stored;
  }
  const Key key = generate_key();
  CertifiedKey made{{issue_server(signer_, key, names, next_days(server_days))}, key};
  store(file, made);
  return made;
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
