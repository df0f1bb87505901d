// The keys of the plates in the queue. Each is a small file of its own, apart from the database, so
// that destroying it also spoils whatever copies of its plates the disk still has.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <map>
#include <optional>

#include "base/files.hpp"
#include "base/hex.hpp"
#include "base/packing.hpp"
#include "ibe/chunks.hpp"
#include "openssl/random.hpp"
#include "protocol/basics.hpp"

namespace pairgate::toll::reader {

class PlateKeys {
 public:
  struct Sealed {
    std::string key;  // its name, or empty for no plate
    Bytes bytes;
  };

  explicit PlateKeys(std::filesystem::path folder) : folder_(std::move(folder)) {
    if (std::filesystem::create_directory(folder_)) {
      std::filesystem::permissions(folder_, std::filesystem::perms::owner_all);
      sync_folder(std::filesystem::absolute(folder_).parent_path());
    }
    for (const auto& file : std::filesystem::directory_iterator(folder_)) {
      const std::string name = file.path().filename();
      Seconds expiry = 0;
      std::from_chars(name.data(), name.data() + name.size(), expiry);
      if (name.find(".key") != std::string::npos && file.is_regular_file())
        keys_[name] = {expiry, read_private(file.path(), 4096)};
    }
  }

  // The key is on disk first. It is destroyed by `expiry`, and not before `least_expiry`.
  Sealed seal(std::string_view plate, Seconds least_expiry, Seconds expiry) {
    const auto current = keys_.find(current_);
    if (current == keys_.end() || current->second.expiry < least_expiry ||
        current->second.expiry > expiry)
      current_ = make_key(expiry);
    Bytes out(salt_size);
    openssl::fill_random(out);
    // Padded, so that its length tells nothing.
    std::string padded(plate);
    padded.resize((plate.size() / padding + 1) * padding);
    ibe::Input input(ibe::reader_of(view_of(padded)));
    ibe::seal_chunks(secret_of(keys_.at(current_)), Bytes(out), input,
                     [&](ByteView piece) { put_bytes(out, piece); });
    return {current_, out};
  }

  // Nothing if its key is gone, or either is damaged.
  std::optional<std::string> open(const Sealed& sealed) const {
    const auto key = keys_.find(sealed.key);
    if (key == keys_.end() || key->second.secret.empty() || sealed.bytes.size() < salt_size)
      return std::nullopt;
    const ByteView bytes = sealed.bytes;
    ibe::Input input(ibe::reader_of(bytes.subspan(salt_size)));
    std::string plate;
    try {
      ibe::open_chunks(secret_of(key->second), bytes.first(salt_size), input,
                       [&](ByteView piece) { plate += text_of(piece); });
    } catch (const DecryptionError&) {
      return std::nullopt;
    }
    return plate.substr(0, plate.find('\0'));
  }

  // The next plate gets a new key, so that this one can go with its last plate.
  void retire() { current_.clear(); }

  std::vector<std::string> expiring_by(Seconds time) const {
    std::vector<std::string> names;
    for (const auto& [name, key] : keys_) {
      if (key.expiry <= time) names.push_back(name);
    }
    return names;
  }

  void destroy(const std::string& name) {
    const std::filesystem::path file = folder_ / name;
    // Overwriting is an extra, which a full or copy-on-write disk may not allow.
    const int descriptor = ::open(file.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
    if (descriptor >= 0) {
      if (write_all(descriptor, std::string(key_size, '\0'))) fdatasync(descriptor);
      close(descriptor);
    }
    std::filesystem::remove(file);
    keys_.erase(name);
  }

 private:
  static constexpr std::size_t key_size = 32;
  static constexpr std::size_t salt_size = 16;
  static constexpr std::size_t padding = 32;

  struct Key {
    Seconds expiry = 0;
    SecretText secret;
  };

  static ByteView secret_of(const Key& key) { return view_of(view(key.secret)); }

  std::string make_key(Seconds expiry) {
    std::array<std::uint8_t, 8> id{};
    openssl::fill_random(id);
    std::string name = std::to_string(expiry) + '-' + to_hex(id) + ".key";
    SecretText secret(key_size);
    openssl::fill_random({reinterpret_cast<std::uint8_t*>(secret.data()), secret.size()});
    write_private(folder_ / name, view(secret), Existing::refuse);
    keys_[name] = {expiry, std::move(secret)};
    return name;
  }

  std::filesystem::path folder_;
  std::map<std::string, Key> keys_;
  std::string current_;
};

}  // namespace pairgate::toll::reader
