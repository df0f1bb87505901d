#include "reader/plate_keys.hpp"

#include <fcntl.h>

#include <algorithm>
#include <charconv>

#include "base/file_descriptor.hpp"
#include "base/hex.hpp"
#include "openssl/aead.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/random.hpp"

namespace pairgate::toll::reader {
namespace {

using openssl::Aead;

constexpr std::size_t key_size = 32;
constexpr std::size_t salt_size = 16;
constexpr std::size_t padding = 32;

// A plate is sealed as the payload of an age file would be, which has this nonce if it is short.
constexpr std::array<std::uint8_t, 12> only_chunk{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

// Each plate has a salt, and so a key, of its own.
Aead cipher_for(const SecretText& secret, ByteView salt) {
  Wiped<std::array<std::uint8_t, 32>> key;
  openssl::hkdf_sha256(key.value, view_of(view(secret)), salt, view_of("payload"));
  return {Aead::Cipher::chacha20_poly1305, key.value};
}

}  // namespace

void make_private_folder(const std::filesystem::path& folder) {
  if (!std::filesystem::create_directories(folder)) return;
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  sync_folder(std::filesystem::canonical(folder).parent_path());
}

PlateKeys::PlateKeys(std::filesystem::path folder) : folder_(std::move(folder)) {
  make_private_folder(folder_);
  for (const auto& file : std::filesystem::directory_iterator(folder_)) {
    const std::string name = file.path().filename();
    Seconds expiry = 0;
    std::from_chars(name.data(), name.data() + name.size(), expiry);
    if (name.find(".key") != std::string::npos && file.is_regular_file())
      keys_[name] = {expiry, read_private(file.path(), 4096)};
  }
}

PlateKeys::Sealed PlateKeys::seal(std::string_view plate, Seconds least_expiry, Seconds expiry) {
  const auto current = keys_.find(current_);
  if (current == keys_.end() || current->second.expiry < least_expiry ||
      current->second.expiry > expiry)
    current_ = make_key(expiry);
  // Padded, so that its length tells nothing.
  std::string padded(plate);
  padded.resize((plate.size() / padding + 1) * padding);
  Bytes out(salt_size + padded.size() + Aead::tag_size);
  const auto salt = std::span(out).first(salt_size);
  openssl::fill_random(salt);
  cipher_for(keys_.at(current_).secret, salt)
      .seal(std::span(out).subspan(salt_size), view_of(padded), only_chunk);
  return {current_, out};
}

std::optional<std::string> PlateKeys::open(const Sealed& sealed) const {
  const auto key = keys_.find(sealed.key);
  if (key == keys_.end() || key->second.secret.empty() ||
      sealed.bytes.size() < salt_size + Aead::tag_size)
    return std::nullopt;
  const ByteView bytes = sealed.bytes;
  SecretBytes padded(bytes.size() - salt_size - Aead::tag_size);
  Aead cipher = cipher_for(key->second.secret, bytes.first(salt_size));
  if (!cipher.open(padded, bytes.subspan(salt_size), only_chunk)) return std::nullopt;
  return std::string(padded.begin(), std::ranges::find(padded, 0));
}

std::vector<std::string> PlateKeys::expiring_by(Seconds time) const {
  std::vector<std::string> names;
  for (const auto& [name, key] : keys_) {
    if (key.expiry <= time) names.push_back(name);
  }
  return names;
}

void PlateKeys::destroy(const std::string& name) {
  const std::filesystem::path file = folder_ / name;
  // Overwriting is an extra, which a full or copy-on-write disk may not allow.
  const FileDescriptor opened(::open(file.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW));
  if (opened.is_open() && write_all(opened.number(), std::string(key_size, '\0')))
    fdatasync(opened.number());
  std::filesystem::remove(file);
  keys_.erase(name);
}

std::string PlateKeys::make_key(Seconds expiry) {
  std::array<std::uint8_t, 8> id{};
  openssl::fill_random(id);
  std::string name = std::to_string(expiry) + '-' + to_hex(id) + ".key";
  SecretText secret(key_size);
  openssl::fill_random({reinterpret_cast<std::uint8_t*>(secret.data()), secret.size()});
  write_private(folder_ / name, view(secret), Existing::refuse);
  keys_[name] = {expiry, std::move(secret)};
  return name;
}

}  // namespace pairgate::toll::reader
