#include "secrets/exposure.hpp"

#include <fmt/ranges.h>

#include <stdexcept>
#include <vector>

#include "base/files.hpp"

namespace pairgate::secrets {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_copied_bytes = 1 << 20;

bool is_own_file(const fs::path& file) { return fs::is_regular_file(fs::symlink_status(file)); }

void copy_private(const fs::path& from, const fs::path& to) {
  write_private(to, view(read_private(from, max_copied_bytes)), Existing::refuse);
}

}  // namespace

bool holds_private_key(const fs::path& file) {
  try {
    return fs::is_regular_file(file) &&
           view(read_private(file, max_copied_bytes)).find("PRIVATE KEY-----") != std::string::npos;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

std::string exposed_in(const fs::path& data) {
  std::vector<const char*> all;
  if (is_own_file(data / exposed_key_name)) all.push_back("the wrapping key");
  if (holds_private_key(data / "tls/ca-key.pem")) all.push_back("the CA's key");
  if (holds_private_key(data / "tls/server.pem")) all.push_back("the server's TLS key");
  if (holds_private_key(data / admin_profile_name)) all.push_back("the administrator's credential");
  if (is_own_file(data / console_password_name)) all.push_back("the console's password");
  return fmt::format("{}", fmt::join(all, ", "));
}

void copy_for_backup(const fs::path& data, const fs::path& target) {
  for (const char* name : {record_name, admin_profile_name, kept_password_name}) {
    if (fs::is_regular_file(data / name)) copy_private(data / name, target / name);
  }
  for (const char* name : {exposed_key_name, console_password_name}) {
    if (is_own_file(data / name)) copy_private(data / name, target / name);
  }
  if (fs::is_symlink(data / console_password_name))
    write_private(target / kept_password_name, "", Existing::replace);
  if (!fs::is_directory(data / "tls")) return;
  fs::create_directory(target / "tls", data / "tls");
  sync_folder(target);
  for (const fs::path& file : fs::directory_iterator(data / "tls")) {
    if (fs::is_regular_file(file)) copy_private(file, target / "tls" / file.filename());
  }
}

}  // namespace pairgate::secrets
