#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "secrets/vault.hpp"
#include "server_process/child_process.hpp"
#include "support/eventually.hpp"
#include "support/thrown.hpp"
#include "tls/issue.hpp"

namespace pairgate::test {

namespace fs = std::filesystem;

// Quotes, a forged line, a terminal's escapes in 7 and 8 bits, a change of direction, and bytes
// that are not UTF-8. Then what a reader of JSON should get for it.
extern const std::string hostile_text;
extern const std::string hostile_text_read;

std::string text_of(const fs::path& file);
// For its owner only, in one step. Returns the file.
fs::path save(const fs::path& file, std::string_view text);
int mode_of(const fs::path& file);
std::size_t count_of(std::string_view part, std::string_view text);
// Whether it has a byte other than printable ASCII, a line's end, or U+FFFD's.
bool has_raw_bytes(std::string_view text);

// Numbers are given in decimal. Throws if a line is not a JSON object, or is not ended.
using Event = std::map<std::string, std::string>;
std::vector<Event> events_in(const std::string& lines);

// While it lasts, this process's standard error is a file, or the descriptor given.
class CapturedLog {
 public:
  explicit CapturedLog(int descriptor = -1);
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog();

  std::string text() const;

 private:
  ScratchFolder folder_;
  int original_;
};

// A TCP connection to a port of 127.0.0.1.
class Socket {
 public:
  explicit Socket(std::uint16_t port);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  // Returns all that arrives until the other end closes.
  std::string exchange(std::string_view request) const;

 private:
  int descriptor_;
};

// The whole response.
std::string http_get(std::uint16_t port, const std::string& path);

// With a key of its own, and its state in that folder.
secrets::Vault open_vault(const fs::path& data, const fs::path& state);

// An operator's own CA.
struct OwnCa {
  OwnCa();

  std::string pem() const;
  // Writes ca.pem, chain.pem and key.pem.
  tls::Settings issue(const fs::path& folder, const tls::Names& names,
                      tls::Period period = tls::next_days(100)) const;

  tls::CertifiedKey signer;
};

}  // namespace pairgate::test
