// The files of a data folder that hold, or once held, a secret.
#pragma once

#include <filesystem>
#include <string>

namespace pairgate::secrets {

// In the data folder.
inline constexpr const char* record_name = "vault.toml";
inline constexpr const char* exposed_key_name = "wrapping.key";
inline constexpr const char* admin_profile_name = "admin.toml";
inline constexpr const char* console_password_name = "console.password";
// A backup has it in place of the link to the password, which a tool that copies it might follow.
inline constexpr const char* kept_password_name = "console.password.kept";

// False if it cannot be read.
bool holds_private_key(const std::filesystem::path& file);

// The secrets that a copy of the folder gives away, as a list for a sentence. Empty if none.
std::string exposed_in(const std::filesystem::path& data);

// Copies what a server needs of these files to a new data folder.
void copy_for_backup(const std::filesystem::path& data, const std::filesystem::path& target);

}  // namespace pairgate::secrets
