// Saying who may call a pairgated server, and what each may do.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pairgate/client.hpp"

namespace pairgate {

// Allows each of some operations on each of some keys.
struct Grant {
  std::vector<std::string> operations{};  // such as "verify", "sign", "keys.read" or "*"
  // Patterns of key names, in which "*" stands for any characters. With none, the grant allows only
  // calls that name no key.
  std::vector<std::string> keys{};
  // Patterns of the identities that ibe.extract and ibe.decrypt are allowed for.
  std::vector<std::string> identities{};

  friend bool operator==(const Grant&, const Grant&) = default;
};

// Later releases may add values.
enum class CredentialKind { unknown = 0, api_key = 1, certificate = 2 };

// What the server knows of one way for a caller to prove who it is.
struct Credential {
  std::string id;
  CredentialKind kind{};
  std::chrono::sys_seconds create_time;
  std::optional<std::chrono::sys_seconds> expire_time;
  bool held = false;             // refused until its caller is confirmed
  bool grants_in_doubt = false;  // as its caller's
};

// A credential with what ClientOptions needs to use it. The server has no copy of the secret.
struct IssuedCredential {
  Credential credential;
  std::string api_key;
  std::string certificate;
  std::string private_key;
};

struct Caller {
  std::string name;
  std::vector<Grant> grants;
  std::uint32_t rate_limit = 0;  // items a second; if 0, the server's default
  std::vector<Credential> credentials;
  std::chrono::sys_seconds create_time;
  std::uint32_t token_quota = 0;  // under each version of a key; if 0, that version's quota
  // They are from before the database went back in time, and may have been narrowed since.
  bool grants_in_doubt = false;
  // Its record was altered, so it is served nothing until it is deleted or created again.
  bool corrupt = false;
};

// What is set replaces what the caller had.
struct CallerChanges {
  std::optional<std::vector<Grant>> grants{};
  std::optional<std::uint32_t> rate_limit{};
  std::optional<std::uint32_t> token_quota{};
};

// It connects, retries and fails as Client does. Every call needs the operation "callers.manage".
class Admin {
 public:
  explicit Admin(const ClientOptions& options);
  Admin(Admin&&) noexcept;
  Admin& operator=(Admin&&) noexcept;
  ~Admin();

  // The new caller has no credential yet.
  Caller create_caller(std::string_view name, const std::vector<Grant>& grants,
                       std::uint32_t rate_limit = 0, std::uint32_t token_quota = 0) const;
  Caller get_caller(std::string_view name) const;
  // All of them, in the byte order of their names.
  std::vector<Caller> list_callers() const;
  Caller update_caller(std::string_view name, const CallerChanges& changes) const;
  void delete_caller(std::string_view name) const;

  // Makes an API key, or a P-256 key for the server's CA to certify. The secret never travels.
  IssuedCredential issue_credential(std::string_view name, CredentialKind kind) const;
  // The same, into a new profile for this server that only its owner can read. Throws
  // std::runtime_error if the file exists or cannot be written, and then leaves no credential,
  // and std::invalid_argument if the connection is insecure.
  Credential issue_profile(std::string_view name, CredentialKind kind,
                           const std::filesystem::path& file) const;
  // Registers a certificate from a CA that the server trusts for clients. Throws
  // std::invalid_argument if the text has none. Nothing else in the text is sent.
  Credential add_certificate(std::string_view name, std::string_view pem) const;
  Caller revoke_credential(std::string_view name, std::string_view id) const;

  // When the server's database has gone back in time, every credential is held, as it may have been
  // revoked since. These release them, and return how many of the callers were in doubt.
  std::uint32_t confirm_callers(const std::vector<std::string>& names) const;
  std::uint32_t confirm_all_callers() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate
