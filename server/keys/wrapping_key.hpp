// The operator's secret, under which the stored keys are sealed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/wipe.hpp"
#include "pairgate/types.hpp"

namespace pairgate::keys {

// 32 bytes, or a passphrase. It is wiped when destroyed.
class WrappingKey {
 public:
  // From 64 hex digits. `source` names it in errors, which are std::invalid_argument.
  static WrappingKey from_hex(std::string_view text, std::string source);
  // From one line of UTF-8, in any normal form.
  static WrappingKey from_passphrase(std::string_view text, std::string source);
  // From the one of these that is not empty. A key file may also hold 32 raw bytes.
  static WrappingKey from_file(const std::filesystem::path& key_file,
                               const std::filesystem::path& passphrase_file);

  bool is_passphrase() const { return is_passphrase_; }
  // Then a copy of that folder gives away every key.
  bool is_in_data_folder() const { return is_in_data_folder_; }
  const std::string& source() const { return source_; }
  ByteView bytes() const { return bytes_; }

 private:
  friend WrappingKey find_wrapping_key(const std::filesystem::path& key_file,
                                       const std::filesystem::path& passphrase_file,
                                       const std::filesystem::path& data_folder, bool may_create);
  WrappingKey() = default;

  WipedVector<std::uint8_t> bytes_;
  std::string source_;
  bool is_passphrase_ = false;
  bool is_in_data_folder_ = false;
};

// Writes a random key to a new file. Throws std::runtime_error.
void make_key_file(const std::filesystem::path& file);

std::filesystem::path default_key_file(const std::filesystem::path& data_folder);

// Takes the one source that is set: a file whose path is not empty, PAIRGATE_WRAPPING_KEY or
// PAIRGATE_PASSPHRASE. With none it takes default_key_file(), which it makes if `may_create`.
// Throws std::invalid_argument, naming the cause. It wipes those variables from the environment, so
// call it once, before there are other threads.
WrappingKey find_wrapping_key(const std::filesystem::path& key_file,
                              const std::filesystem::path& passphrase_file,
                              const std::filesystem::path& data_folder, bool may_create);

}  // namespace pairgate::keys
