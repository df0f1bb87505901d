#include "keys/wrapping_key.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "base/branchless.hpp"
#include "base/files.hpp"
#include "base/hex.hpp"
#include "base/password.hpp"
#include "openssl/random.hpp"

namespace pairgate::keys {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t key_size = 32;
constexpr std::size_t max_file_bytes = 4096;
constexpr const char* key_variable = "PAIRGATE_WRAPPING_KEY";
constexpr const char* passphrase_variable = "PAIRGATE_PASSPHRASE";

// Half a key in hex must not pass for a raw one. Random bytes look like this once in 2^43.
bool is_text(std::string_view bytes) {
  int all = -1;
  for (const unsigned char c : bytes) all &= within(c, ' ', '~') | within(c, '\t', '\r');
  return all != 0;
}

// NOLINTBEGIN(concurrency-mt-unsafe): there are no other threads yet
std::optional<SecretText> take_variable(const char* name) {
  char* value = std::getenv(name);
  if (!value) return std::nullopt;
  SecretText text(value, value + std::strlen(value));
  // Unsetting alone would leave it in /proc/PID/environ.
  wipe(value, text.size());
  unsetenv(name);
  return text;
}
// NOLINTEND(concurrency-mt-unsafe)

bool is_inside(const fs::path& file, const fs::path& folder) {
  std::error_code unresolved;  // as a pipe is
  const fs::path relative = fs::relative(file, folder, unresolved);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace

WrappingKey WrappingKey::from_hex(std::string_view text, std::string source) {
  text = hex_digits(without_byte_order_mark(text, source));
  const std::string rule = source + " must hold a wrapping key of 64 hex digits, but has ";
  if (text.size() != 2 * key_size) {
    throw std::invalid_argument(rule + std::to_string(text.size()) + " characters");
  }
  WrappingKey key;
  key.bytes_.resize(key_size);
  if (!decode_hex(text, key.bytes_))
    throw std::invalid_argument(rule + "a character that is not a hex digit");
  key.source_ = std::move(source);
  return key;
}

WrappingKey WrappingKey::from_passphrase(std::string_view text, std::string source) {
  WrappingKey key;
  try {
    const SecretText prepared = prepare_password(text);
    key.bytes_.assign(prepared.begin(), prepared.end());
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("cannot use " + source + ": " + error.what());
  }
  if (key.bytes_.empty()) throw std::invalid_argument(source + " holds an empty passphrase");
  key.is_passphrase_ = true;
  key.source_ = std::move(source);
  return key;
}

WrappingKey WrappingKey::from_file(const fs::path& key_file, const fs::path& passphrase_file) {
  const fs::path& file = key_file.empty() ? passphrase_file : key_file;
  const SecretText text = read_private(file, max_file_bytes);
  // Keys may be about to depend on it.
  sync_if_possible(file);
  if (key_file.empty()) return from_passphrase(view(text), quoted(file));
  if (text.size() != key_size || is_text(view(text))) return from_hex(view(text), quoted(file));
  WrappingKey key;
  key.bytes_.assign(text.begin(), text.end());
  key.source_ = quoted(file);
  return key;
}

void make_key_file(const fs::path& file) {
  Wiped<std::array<std::uint8_t, key_size>> key;
  openssl::fill_random(key.value);
  auto text = to_hex<SecretText>(key.value);
  text.push_back('\n');
  write_private(file, view(text), Existing::refuse);
}

fs::path default_key_file(const fs::path& data_folder) { return data_folder / "wrapping.key"; }

WrappingKey find_wrapping_key(const fs::path& key_file, const fs::path& passphrase_file,
                              const fs::path& data_folder, bool may_create) {
  const auto key_text = take_variable(key_variable);
  const auto passphrase_text = take_variable(passphrase_variable);
  const std::array is_set{!key_file.empty(), !passphrase_file.empty(), key_text.has_value(),
                          passphrase_text.has_value()};
  const auto sources = std::count(is_set.begin(), is_set.end(), true);
  const std::string choices = std::string("--wrapping-key-file, --passphrase-file, ") +
                              key_variable + " and " + passphrase_variable;
  if (sources > 1) throw std::invalid_argument("set only one of " + choices);
  if (key_text) return WrappingKey::from_hex(view(*key_text), key_variable);
  if (passphrase_text) {
    return WrappingKey::from_passphrase(view(*passphrase_text), passphrase_variable);
  }

  const fs::path file = sources == 0 ? default_key_file(data_folder) : key_file;
  if (sources == 0 && !fs::exists(file)) {
    if (!may_create) {
      throw std::invalid_argument("the wrapping key is missing: put " + quoted(file) +
                                  " back, or give the key by one of " + choices);
    }
    make_key_file(file);
  }
  WrappingKey key = WrappingKey::from_file(file, passphrase_file);
  key.is_in_data_folder_ = is_inside(file.empty() ? passphrase_file : file, data_folder);
  return key;
}

}  // namespace pairgate::keys
