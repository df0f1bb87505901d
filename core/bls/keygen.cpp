#include "bls/keygen.hpp"

#include <bit>

#include "kernels/limbs.hpp"
#include "openssl/hkdf.hpp"

namespace pairgate::bls {
namespace {

// Every OpenSSL 3 takes an HKDF info of 1,024 bytes, and two of them hold L.
constexpr std::size_t most_key_info = 1022;

}  // namespace

openssl::Sha256::Digest draft_04_salt() {
  return openssl::Sha256().add(view_of("BLS-SIG-KEYGEN-SALT-")).finish();
}

engines::Scalar derive_secret(const engines::AnyScalars& scalars, ByteView ikm, ByteView salt,
                              ByteView key_info) {
  if (ikm.size() < least_ikm_size) {
    throw std::invalid_argument("key material needs at least 32 bytes, and has " +
                                std::to_string(ikm.size()));
  }
  if (key_info.size() > most_key_info) {
    throw std::invalid_argument("key_info has more than 1,022 bytes");
  }
  SecretBytes key(ikm.size() + 1);  // the draft appends a zero
  std::copy(ikm.begin(), ikm.end(), key.begin());
  const std::size_t order_bits = 8 * scalars.size() - std::countl_zero(scalars.order()[0]);
  SecretBytes okm(kernels::divide_up(3 * order_bits, 16));
  Bytes info(key_info.begin(), key_info.end());
  info.insert(info.end(), {0, static_cast<std::uint8_t>(okm.size())});

  openssl::Sha256::Digest next_salt;
  while (true) {
    openssl::hkdf_sha256(okm, key, salt, info);
    if (auto secret = scalars.decode(scalars.encode(scalars.reduce(okm))))
      return std::move(*secret);
    next_salt = openssl::Sha256().add(salt).finish();
    salt = next_salt;
  }
}

}  // namespace pairgate::bls
