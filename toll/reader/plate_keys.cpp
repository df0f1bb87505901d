#include "reader/plate_keys.hpp"

#include <fcntl.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/file_descriptor.hpp"
#include "base/hex.hpp"
#include "base/state_folder.hpp"
#include "openssl/aead.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/random.hpp"
#include "protocol/hashes.hpp"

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

// A trial's clock must not expire the keys of a real reader, or of another trial.
std::string ending_for(std::string_view clock) {
  if (clock.empty()) return ".key";
  const Digest digest = tagged_hash("clock", {view_of(clock)});
  return '.' + to_hex(ByteView(digest).first(8)) + ".trial";
}

}  // namespace

PlateKeys::PlateKeys(std::filesystem::path folder, std::string_view clock, Note note)
    : folder_(std::move(folder)), ending_(ending_for(clock)), note_(std::move(note)) {}

Seconds PlateKeys::expiry_of(std::string_view name) {
  Seconds expiry = 0;
  std::from_chars(name.data(), name.data() + name.size(), expiry);
  return expiry;
}

PlateKeys::Sealed PlateKeys::seal(std::string_view plate, Seconds least_expiry, Seconds expiry) {
  if (!secrets_.contains(current_) || expiry_of(current_) < least_expiry ||
      expiry_of(current_) > expiry) {
    SecretText secret(key_size);
    openssl::fill_random({reinterpret_cast<std::uint8_t*>(secret.data()), secret.size()});
    current_ = add(expiry, std::move(secret));
  }
  // Padded, so that its length tells nothing.
  std::string padded(plate);
  padded.resize((plate.size() / padding + 1) * padding);
  Bytes out(salt_size + padded.size() + Aead::tag_size);
  const auto salt = std::span(out).first(salt_size);
  openssl::fill_random(salt);
  cipher_for(secrets_.at(current_), salt)
      .seal(std::span(out).subspan(salt_size), view_of(padded), only_chunk);
  return {current_, out};
}

std::optional<std::string> PlateKeys::open(const Sealed& sealed) {
  const SecretText* secret = find(sealed.key);
  if (secret == nullptr || sealed.bytes.size() < salt_size + Aead::tag_size) return std::nullopt;
  const ByteView bytes = sealed.bytes;
  SecretBytes padded(bytes.size() - salt_size - Aead::tag_size);
  Aead cipher = cipher_for(*secret, bytes.first(salt_size));
  if (!cipher.open(padded, bytes.subspan(salt_size), only_chunk)) return std::nullopt;
  return std::string(padded.begin(), std::ranges::find(padded, 0));
}

std::string PlateKeys::adopt(const std::filesystem::path& file) {
  return add(expiry_of(file.filename().string()), read_private(file, 4096));
}

void PlateKeys::destroy(const std::string& name) {
  secrets_.erase(name);
  try {
    shred_key(folder_ / std::filesystem::path(name).filename());
  } catch (const std::filesystem::filesystem_error& error) {
    // The next sweep tries again, and the reader must not stop for it.
    if (std::exchange(can_write_, false) && note_)
      note_(std::string("a key of plates cannot be erased: ") + error.what());
  }
}

void PlateKeys::sweep(Seconds time) {
  std::error_code if_missing;
  for (const auto& file : std::filesystem::directory_iterator(folder_, if_missing)) {
    const std::string name = file.path().filename();
    // A draft that a crash has left has more behind the ending.
    if (name.find(ending_) != std::string::npos && expiry_of(name) <= time) destroy(name);
  }
}

const SecretText* PlateKeys::find(const std::string& name) {
  if (const auto known = secrets_.find(name); known != secrets_.end()) return &known->second;
  const std::filesystem::path file = folder_ / std::filesystem::path(name).filename();
  if (std::error_code unseen; !std::filesystem::is_regular_file(file, unseen)) return nullptr;
  try {
    SecretText secret = read_private(file, key_size);
    return secret.empty() ? nullptr : &(secrets_[name] = std::move(secret));
  } catch (const std::invalid_argument&) {
    return nullptr;
  }
}

std::string PlateKeys::add(Seconds expiry, SecretText secret) {
  std::array<std::uint8_t, 8> id{};
  openssl::fill_random(id);
  std::string name = std::to_string(expiry) + '-' + to_hex(id) + ending_;
  try {
    make_private_folders(folder_);
    write_private(folder_ / name, view(secret), Existing::refuse);
    can_write_ = true;
  } catch (const std::runtime_error& error) {
    if (std::exchange(can_write_, false) && note_) {
      note_(std::string("the plates that wait will not outlast this process, as their key cannot "
                        "be saved (") +
            error.what() + "): give --state a folder that can be written");
    }
  }
  secrets_[name] = std::move(secret);
  return name;
}

void shred_key(const std::filesystem::path& file) {
  if (std::error_code unseen; !std::filesystem::is_regular_file(file, unseen)) return;
  // Overwriting is an extra, which a full or copy-on-write disk may not allow.
  const FileDescriptor opened(::open(file.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW));
  if (opened.is_open() && write_all(opened.number(), std::string(key_size, '\0')))
    fdatasync(opened.number());
  std::filesystem::remove(file);
}

}  // namespace pairgate::toll::reader
