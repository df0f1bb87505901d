#include "schemes/keygen.hpp"

#include "kernels/wipe.hpp"
#include "schemes/hkdf.hpp"

namespace pairgate::schemes {
namespace {

// The draft's L.
constexpr std::size_t okm_size = kernels::divide_up(3 * Curve::r.bit_length(), 16);
// Every OpenSSL 3 takes an HKDF info of 1,024 bytes, and two of them hold L.
constexpr std::size_t most_key_info = 1022;

// The key material with the zero byte that the draft appends.
class PaddedIkm {
 public:
  explicit PaddedIkm(ByteView ikm) : bytes_(ikm.size() + 1) {
    std::copy(ikm.begin(), ikm.end(), bytes_.begin());
  }
  PaddedIkm(const PaddedIkm&) = delete;
  PaddedIkm& operator=(const PaddedIkm&) = delete;
  ~PaddedIkm() { kernels::wipe(bytes_.data(), bytes_.size()); }

  ByteView view() const { return bytes_; }

 private:
  Bytes bytes_;
};

}  // namespace

hash::Sha256::Digest draft_04_salt() {
  return hash::Sha256().add(hash::bytes_of("BLS-SIG-KEYGEN-SALT-")).finish();
}

void derive_secret(Scalar& secret, ByteView ikm, ByteView salt, ByteView key_info) {
  if (ikm.size() < least_ikm_size) {
    throw std::invalid_argument("key material needs at least 32 bytes, and has " +
                                std::to_string(ikm.size()));
  }
  if (key_info.size() > most_key_info) {
    throw std::invalid_argument("key_info has more than 1,022 bytes");
  }
  const PaddedIkm key(ikm);
  Bytes info(key_info.begin(), key_info.end());
  info.push_back(okm_size >> 8);
  info.push_back(okm_size & 0xff);

  constexpr Scalar order = Curve::r.limbs<std::tuple_size_v<Scalar>>();
  constexpr std::size_t okm_limbs = kernels::divide_up(okm_size, 8);
  hash::Sha256::Digest next_salt;
  while (true) {
    kernels::Wiped<std::array<std::uint8_t, okm_size>> okm;
    hkdf_sha256(okm.value, key.view(), salt, info);
    kernels::Wiped<kernels::Limbs<okm_limbs>> number;
    number.value = kernels::from_big_endian<okm_limbs>(okm.value);
    secret = kernels::divide_limbs(number.value, order);
    if (kernels::revealed(kernels::is_zero_bit(secret)) == 0) return;
    next_salt = hash::Sha256().add(salt).finish();
    salt = next_salt;
  }
}

}  // namespace pairgate::schemes
