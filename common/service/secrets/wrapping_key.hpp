// The operator's secret, under which a server seals what it stores.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/wipe.hpp"

namespace pairgate::secrets {

// At most one is set.
struct WrappingFiles {
  std::filesystem::path key_file;
  std::filesystem::path passphrase_file;
  // Each program has variables of its own, whose names begin with this.
  std::string_view variable_prefix = "PAIRGATE";

  // Empty if neither is.
  const std::filesystem::path& either() const {
    return key_file.empty() ? passphrase_file : key_file;
  }
};

// 32 bytes, or a passphrase. It is wiped when destroyed. Errors are std::invalid_argument.
class WrappingKey {
 public:
  static constexpr std::size_t id_size = 8;

  // `source` names it in errors.
  static WrappingKey from_hex(std::string_view text, std::string source);
  // From one line of UTF-8, in any normal form.
  static WrappingKey from_passphrase(std::string_view text, std::string source);
  // From a secret that is as hard to guess as a key.
  static WrappingKey from_secret(ByteView secret, std::string source);
  static WrappingKey random(std::string source);
  // A key file may also hold 32 raw bytes. A file that is open to other users is refused. But if
  // they can only read it, and both it and the folder `data` are this user's, it is closed to them,
  // with a warning.
  static WrappingKey from_file(const WrappingFiles& files, const std::filesystem::path& data = {});

  bool is_passphrase() const { return is_passphrase_; }
  const std::string& source() const { return source_; }
  // Absolute, or empty if it came from none.
  const std::filesystem::path& file() const { return file_; }
  // What a server named its file by, or nothing. It is no secret.
  Bytes id() const;
  ByteView bytes() const { return bytes_; }
  bool is_same_as(const WrappingKey& other) const;

  // Writes it to a new file. Throws std::runtime_error.
  void save(const std::filesystem::path& file) const;

 private:
  WrappingKey() = default;

  WipedVector<std::uint8_t> bytes_;
  std::string source_;
  std::filesystem::path file_;
  bool is_passphrase_ = false;
};

// The two flags and the two variables, for a message.
std::string key_sources(const WrappingFiles& files);

// From the one of those that is set, if any is. It wipes those variables from the
// environment, so call it once, before there are other threads.
std::optional<WrappingKey> take_given_key(const WrappingFiles& files,
                                          const std::filesystem::path& data = {});

}  // namespace pairgate::secrets
