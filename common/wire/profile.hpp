// A client's profile: a TOML file that says where the server is, and how each knows the other.
#pragma once

#include <filesystem>
#include <string>

#include "base/files.hpp"

namespace pairgate::wire {

// Fields that are empty are not set.
struct Profile {
  std::string server;       // HOST:PORT, or several with commas
  std::string server_name;  // the name in the server's certificate, if that is not HOST
  std::string ca;           // PEM; without it, the system's roots
  std::string certificate;  // PEM
  std::string private_key;  // PEM
  std::string api_key;

  Profile() = default;
  Profile(const Profile&) = default;
  Profile& operator=(const Profile&) = default;
  // Wipes the secrets.
  ~Profile();
};

// Throws std::invalid_argument, naming the file and the cause, and never quoting a secret.
Profile read_profile(const std::filesystem::path& file);

// Replaces the file in one durable step, for its owner only. Throws std::runtime_error.
void write_profile(const std::filesystem::path& file, const Profile& profile);

// Where a profile says that its certificate and key are, if it does not hold them.
struct CredentialFiles {
  std::filesystem::path certificate;
  std::filesystem::path private_key;
};
// It reads neither. Throws as read_profile() does.
CredentialFiles credential_files_in(const std::filesystem::path& file);

// With files, it names those in place of the profile's own certificate and key.
SecretText profile_text(const Profile& profile, const CredentialFiles& files = {});

}  // namespace pairgate::wire
