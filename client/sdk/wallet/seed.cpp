#include "sdk/wallet/seed.hpp"

#include <openssl/crypto.h>

#include <algorithm>

#include "base/hex.hpp"
#include "base/packing.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/random.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::wallet {
namespace {

constexpr std::uint8_t format = 1;
constexpr std::size_t checksum_size = 4;
constexpr std::size_t tag_size = 16;
constexpr std::size_t index_size = 8;
// Far past any cap, and safe to add to.
constexpr std::uint64_t index_limit = std::uint64_t{1} << 62;

Bytes encoded(std::uint64_t index) {
  Bytes out;
  put_number(out, index, index_size);
  return out;
}

SecretBytes written(ByteView seed) {
  SecretBytes out{format};
  put_bytes(out, seed);
  const auto digest = openssl::Sha256().add(out).finish();
  put_bytes(out, ByteView(digest).first(checksum_size));
  return out;
}

bool is_same(ByteView a, ByteView b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

Seed Seed::random() {
  SecretBytes bytes(size);
  openssl::fill_random(bytes);
  return Seed(bytes);
}

Seed Seed::parse(std::string_view text) {
  const auto bytes = from_hex<SecretBytes>(text);
  if (bytes.size() != 1 + size + checksum_size)
    throw std::invalid_argument("a wallet's seed has 74 hex digits");
  Seed seed(ByteView(bytes).subspan(1, size));
  if (!is_same(written(seed.bytes()), bytes))
    throw std::invalid_argument(
        "the seed is mistyped, or from a newer release: its checksum is wrong");
  return seed;
}

std::string Seed::text() const { return to_hex(written(bytes_)); }

bool Seed::operator==(const Seed& other) const { return is_same(bytes_, other.bytes_); }

void Seed::derive(std::span<std::uint8_t> out, const TokenKey& key, std::string_view label,
                  ByteView input) const {
  Bytes info;
  put_bytes(info, view_of("pairgate wallet 1 "));
  put_bytes(info, view_of(label));
  put_bytes(info, input);
  openssl::hkdf_sha256(out, bytes_, key.public_key, info);
}

blind::Drafts Seed::drafts(const TokenKey& key, std::uint64_t first, std::size_t count) const {
  blind::Drafts drafts(count);
  for (blind::Draft& draft : drafts) {
    const Bytes index = encoded(first++);
    derive(draft.message, key, "message", index);
    derive(draft.seed, key, "blinding", index);
  }
  return drafts;
}

// A tag of the index, and then the index under a mask from that tag. So a restore can read each id
// in the server's record, even if some are missing.
Bytes Seed::request_id(const TokenKey& key, std::uint64_t first) const {
  Bytes id(tag_size);
  derive(id, key, "request", encoded(first));
  Bytes mask(index_size);
  derive(mask, key, "index", id);
  put_bytes(id, encoded(first ^ number_in(mask)));
  return id;
}

std::optional<std::uint64_t> Seed::index_in(const TokenKey& key, ByteView id) const {
  if (id.size() != tag_size + index_size) return std::nullopt;
  Bytes mask(index_size);
  derive(mask, key, "index", id.first(tag_size));
  const std::uint64_t first = number_in(id.last(index_size)) ^ number_in(mask);
  if (!is_same(request_id(key, first), id) || first >= index_limit) return std::nullopt;
  return first;
}

}  // namespace pairgate::wallet
