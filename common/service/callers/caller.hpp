// Who may call, as callers.proto describes it. Times are seconds since 1970.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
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
  // The database has gone back in time, so it may have been revoked. It is refused until confirmed.
  bool is_held = false;

  friend bool operator==(const Credential&, const Credential&) = default;
};

struct Caller {
  // One that is not sound is served nothing.
  enum class Record {
    sound,
    corrupt,
    untagged,  // written without the wrapping key, as reset-admin may
  };

  std::string name;
  std::vector<Grant> grants{};
  std::uint32_t rate_limit = 0;
  std::vector<Credential> credentials{};
  std::int64_t create_time = 0;
  std::uint32_t token_quota = 0;
  bool grants_in_doubt = false;  // they may have been narrowed in the time that was lost
  Record record = Record::sound;

  bool is_sound() const { return record == Record::sound; }
  bool is_in_doubt() const {
    return grants_in_doubt || std::any_of(credentials.begin(), credentials.end(),
                                          [](const Credential& each) { return each.is_held; });
  }
  void set_doubt(bool is_doubted) {
    grants_in_doubt = is_doubted;
    for (Credential& each : credentials) each.is_held = is_doubted;
  }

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
  // Stores callers that differ from what it has only in being in no doubt.
  virtual void release_callers(std::span<const Caller> released) {
    for (const Caller& caller : released) put_caller(caller);
  }
  // Whether it remembers that this credential was taken away.
  virtual bool was_revoked(const Digest& /*digest*/) { return false; }
  // For messages. It has the subcommands "list" and "confirm".
  virtual std::string_view callers_command() const { return "pairgate caller"; }
};

}  // namespace pairgate::callers
