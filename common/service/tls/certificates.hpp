// X.509, in PEM throughout. Times are seconds since 1970.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "secrets/vault.hpp"

namespace pairgate::tls {

using Digest = std::array<std::uint8_t, 32>;

struct ClientCertificate {
  std::string pem;
  Digest fingerprint{};        // SHA-256 of its DER
  Digest public_key_digest{};  // SHA-256 of its SubjectPublicKeyInfo
  std::int64_t expire_time = 0;
  std::int64_t start_time = 0;
};

// The first one, unchecked, or nothing if there is none.
std::optional<ClientCertificate> parse_client_certificate(std::string_view text);

// Paths that are empty are not set.
struct Settings {
  std::filesystem::path certificate;  // the operator's own chain, in place of a generated one
  std::filesystem::path private_key;
  std::filesystem::path ca;         // what clients should trust for that chain
  std::filesystem::path client_ca;  // trusted for clients, beside the local CA
  std::vector<std::string> names;   // more DNS names and IP addresses for a generated certificate
};

// What the handshake needs.
struct Identity {
  std::string certificate_chain;
  std::string private_key;
  std::string client_roots;
};

// What a client needs, to accept the server.
struct Trust {
  std::string ca;           // empty for the system's roots
  std::string server_name;  // empty if the certificate names the host
};

struct KeyPair {
  SecretText private_key;
  std::string public_key;
};

// ECDSA on P-256.
KeyPair generate_key_pair();

// The local CA, and the certificate that the server presents. Safe to share between threads.
class Certificates {
 public:
  // Makes what `folder` lacks. Throws std::invalid_argument, naming the file, if one is unusable.
  // A process that does not serve gives no `listen_host`, and leaves the certificate's names alone.
  // While the clock has jumped, no caller is certified and no certificate is stored: if the
  // server's is out of date by that clock, one that is good by both stands in for it.
  Certificates(
      const std::filesystem::path& folder, Settings settings, const std::string& listen_host,
      const secrets::Vault& vault, std::function<bool()> has_clock_jumped = [] { return false; });
  ~Certificates();

  // A new pointer after each change. It never waits on the disk.
  std::shared_ptr<const Identity> identity() const;
  // Takes up replaced files, and renews a generated certificate in good time. Files that are
  // unusable are logged once, and the identity stays. Cheap enough to call every second.
  void refresh();
  // When the server's certificate ends.
  std::int64_t expire_time() const;
  // For a client that dials `host`.
  Trust trust(const std::string& host) const;

  // True from the CA's making, across restarts and crashes, until mark_authority_in_use().
  bool authority_is_new() const;
  void mark_authority_in_use() const;

  // Both throw Refusal, naming the cause.
  ClientCertificate certify(const std::string& caller, std::string_view public_key) const;
  // Checks that the handshake would accept this certificate from a client.
  ClientCertificate check_client(std::string_view certificate) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::tls
