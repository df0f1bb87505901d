// Who may call, as callers.proto describes it. Times are seconds since 1970.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace pairgate::callers {

using Digest = std::array<std::uint8_t, 32>;

struct Grant {
  std::vector<std::string> operations;
  std::vector<std::string> keys;          // patterns
  std::vector<std::string> identities{};  // patterns

  friend bool operator==(const Grant&, const Grant&) = default;
};

struct Credential {
  enum class Kind { api_key = 1, certificate = 2 };

  Kind kind = Kind::api_key;
  Digest digest{};  // SHA-256 of the API key, or of the certificate in DER
  // SHA-256 of the public key, if the server's own CA certified it; otherwise zeros.
  Digest certified_key{};
  std::int64_t create_time = 0;
  std::int64_t expire_time = 0;  // 0 for never

  friend bool operator==(const Credential&, const Credential&) = default;
};

struct Caller {
  std::string name;
  std::vector<Grant> grants{};
  std::uint32_t rate_limit = 0;
  std::vector<Credential> credentials{};
  std::int64_t create_time = 0;
  std::uint32_t token_quota = 0;

  friend bool operator==(const Caller&, const Caller&) = default;
};

// Where callers are kept. A write is durable when it returns, and throws Refusal if it fails.
class CallerStore {
 public:
  virtual ~CallerStore() = default;

  virtual std::vector<Caller> load_callers() = 0;
  // Adds the caller, or replaces the one of that name, whole.
  virtual void put_caller(const Caller& caller) = 0;
  virtual void delete_caller(const std::string& name) = 0;
};

}  // namespace pairgate::callers
