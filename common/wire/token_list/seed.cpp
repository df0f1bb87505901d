#include "token_list/seed.hpp"

#include <openssl/crypto.h>

#include "base/hex.hpp"
#include "base/packing.hpp"
#include "openssl/random.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::token_list {
namespace {

constexpr std::uint8_t seed_format = 1;
constexpr std::size_t checksum_size = 4;

SecretBytes written(ByteView seed) {
  SecretBytes out{seed_format};
  put_bytes(out, seed);
  const auto digest = openssl::Sha256().add(out).finish();
  put_bytes(out, ByteView(digest).first(checksum_size));
  return out;
}

}  // namespace

bool is_same(ByteView a, ByteView b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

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

}  // namespace pairgate::token_list
