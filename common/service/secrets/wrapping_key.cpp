#include "secrets/wrapping_key.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <system_error>

#include "base/branchless.hpp"
#include "base/files.hpp"
#include "base/hex.hpp"
#include "base/password.hpp"
#include "base/text.hpp"
#include "openssl/random.hpp"
#include "secrets/places.hpp"
#include "telemetry/log.hpp"

namespace pairgate::secrets {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t key_size = 32;
constexpr std::size_t max_file_bytes = 4096;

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

// Container engines choose the mode of what they mount there, and show it to that container alone.
bool is_mounted_secret(const fs::path& file) { return is_inside(file, "/run/secrets"); }

bool is_this_users(const fs::path& place) {
  struct stat status{};
  return stat(place.c_str(), &status) == 0 && status.st_uid == geteuid();
}

// The usual umask leaves a new file readable by all.
bool try_to_close(const fs::path& file) {
  std::error_code failure;
  fs::permissions(file, fs::perms::others_all, fs::perm_options::remove, failure);
  if (failure || (fs::status(file).permissions() & fs::perms::others_all) != fs::perms::none)
    return false;
  telemetry::log(telemetry::Level::warning,
                 "other users could read the wrapping key, so \"chmod o=\" was run on its file: if "
                 "any may have, change the key (pairgated rewrap)",
                 {{"file", file.string()}});
  return true;
}

void keep_from_others(const fs::path& file, bool may_close) {
  const fs::file_status status = fs::status(file);
  const auto has = [&](fs::perms right) { return (status.permissions() & right) == right; };
  if (!fs::is_regular_file(status)) return;
  if (!has(fs::perms::others_write) && (!has(fs::perms::others_read) || is_mounted_secret(file) ||
                                        (may_close && try_to_close(file))))
    return;
  throw std::invalid_argument(quoted(file) +
                              " holds a secret, but is open to other users: run \"chmod o=\" on "
                              "it, and give it to the server's user or group");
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

WrappingKey WrappingKey::from_secret(ByteView secret, std::string source) {
  WrappingKey key;
  key.bytes_.assign(secret.begin(), secret.end());
  key.source_ = std::move(source);
  return key;
}

WrappingKey WrappingKey::random(std::string source) {
  Wiped<std::array<std::uint8_t, key_size>> bytes;
  openssl::fill_random(bytes.value);
  return from_secret(bytes.value, std::move(source));
}

WrappingKey WrappingKey::from_file(const WrappingFiles& files, const fs::path& data) {
  const fs::path& file = files.either();
  const SecretText content = read_private(file, max_file_bytes);
  const std::string_view text = view(content);
  WrappingKey key = [&] {
    if (files.key_file.empty()) return from_passphrase(text, quoted(file));
    if (text.size() == key_size && !is_text(text)) return from_secret(view_of(text), quoted(file));
    return from_hex(text, quoted(file));
  }();
  // Any text passes for a passphrase, and a file that was named by mistake must keep its mode.
  const bool is_plausible =
      !key.is_passphrase() || trimmed(text).find('\n') == std::string_view::npos;
  keep_from_others(file, is_plausible && is_this_users(file) && is_this_users(data));
  // Keys may be about to depend on it.
  sync_if_possible(file);
  key.file_ = fs::absolute(file).lexically_normal();
  return key;
}

Bytes WrappingKey::id() const {
  Bytes id(id_size);
  return decode_hex(file_.stem().string(), id) ? id : Bytes();
}

bool WrappingKey::is_same_as(const WrappingKey& other) const {
  return is_passphrase_ == other.is_passphrase_ && bytes_.size() == other.bytes_.size() &&
         CRYPTO_memcmp(bytes_.data(), other.bytes_.data(), bytes_.size()) == 0;
}

void WrappingKey::save(const fs::path& file) const {
  auto text = to_hex<SecretText>(bytes_);
  text.push_back('\n');
  write_private(file, view(text), Existing::refuse);
}

std::string key_sources(const WrappingFiles& files) {
  return fmt::format("--wrapping-key-file, --passphrase-file, {0}_WRAPPING_KEY and {0}_PASSPHRASE",
                     files.variable_prefix);
}

std::optional<WrappingKey> take_given_key(const WrappingFiles& files, const fs::path& data) {
  const std::string key_variable = fmt::format("{}_WRAPPING_KEY", files.variable_prefix);
  const std::string passphrase_variable = fmt::format("{}_PASSPHRASE", files.variable_prefix);
  const auto key_text = take_variable(key_variable.c_str());
  const auto passphrase_text = take_variable(passphrase_variable.c_str());
  const std::array is_set{!files.key_file.empty(), !files.passphrase_file.empty(),
                          key_text.has_value(), passphrase_text.has_value()};
  const auto sources = std::count(is_set.begin(), is_set.end(), true);
  if (sources == 0) return std::nullopt;
  if (sources > 1) throw std::invalid_argument("set only one of " + key_sources(files));
  if (key_text) return WrappingKey::from_hex(view(*key_text), key_variable);
  if (passphrase_text)
    return WrappingKey::from_passphrase(view(*passphrase_text), passphrase_variable);
  return WrappingKey::from_file(files, data);
}

}  // namespace pairgate::secrets
