#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "base/wipe.hpp"
#include "secrets/wrapping_key.hpp"

namespace pairgate::secrets {

// Seals small values under a wrapping key, with AES-256-GCM. A value opens only under the label
// that it was sealed with. Safe to share between threads.
class Box {
 public:
  // It goes into what is sealed, so any box with the same key opens that. A passphrase is stretched
  // once for each salt.
  using Salt = std::array<std::uint8_t, 16>;

  explicit Box(WrappingKey key, const Salt& salt = {});
  // The key is fetched when it is first needed, and calls throw what `fetch` does. What `earlier`
  // sealed opens too; it must outlast this.
  explicit Box(std::function<WrappingKey()> fetch, const Box* earlier = nullptr);

  // Fetches the key now.
  void prepare() const;

  Bytes seal(ByteView plain, std::string_view label) const;
  // Nothing if it is damaged, or was sealed under another key or label.
  std::optional<SecretBytes> open(ByteView sealed, std::string_view label) const;
  // Whether it opens without `earlier`.
  bool is_own(ByteView sealed, std::string_view label) const;

 private:
  SecretBytes key_for(const Salt& salt) const;
  std::optional<SecretBytes> open_own(ByteView sealed, std::string_view label) const;

  std::function<WrappingKey()> fetch_;
  const Box* earlier_ = nullptr;
  Salt salt_{};
  mutable std::mutex mutex_;
  mutable std::optional<WrappingKey> key_;
  mutable std::map<Salt, SecretBytes> derived_;
};

}  // namespace pairgate::secrets
