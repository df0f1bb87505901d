// RSA keys, by OpenSSL, and the check of a finished RSABSSA-SHA384 signature (RFC 9474, §4.5).
#pragma once

#include <openssl/bn.h>
#include <openssl/evp.h>

#include <array>

#include "base/wipe.hpp"
#include "openssl/objects.hpp"
#include "pairgate/types.hpp"

namespace pairgate::rsa {

using Number = openssl::Owned<BIGNUM, BN_clear_free>;
using Key = openssl::Owned<EVP_PKEY, EVP_PKEY_free>;
using KeyContext = openssl::Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using Digest = std::array<std::uint8_t, 48>;

inline constexpr std::size_t salt_size = 48;
inline constexpr std::size_t generated_bits = 3072;

inline void require(bool succeeded) { openssl::require(succeeded, "RSA"); }

Digest sha384(std::initializer_list<ByteView> parts);

// Safe to share between threads.
class PublicKey {
 public:
  // From a SubjectPublicKeyInfo in DER. Throws InputError unless the modulus is odd and has 2,048
  // to 4,096 bits, and the exponent is 65,537.
  explicit PublicKey(ByteView encoding);
  // The same, with the latest few kept: decoding costs several verifications.
  static std::shared_ptr<const PublicKey> cached(const Bytes& encoding);

  const BIGNUM* modulus() const { return modulus_.get(); }
  const BIGNUM* exponent() const { return exponent_.get(); }
  // Of the modulus, and so of a signature.
  std::size_t size() const { return BN_num_bytes(modulus()); }

  bool verifies(ByteView message, ByteView signature, std::size_t salt_bytes = salt_size) const;

 private:
  Key key_;
  Number modulus_;
  Number exponent_;
};

// For an item in the suite rsa.
Verdict verify(const VerifyItem& item);

struct KeyPair {
  SecretBytes secret;  // PKCS #1's RSAPrivateKey, in DER
  Bytes public_key;
};

KeyPair pair_of(const Key& key);
KeyPair generate();

}  // namespace pairgate::rsa
