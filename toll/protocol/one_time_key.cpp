// The EVP calls set up the curve again for each key, which costs more than the signature.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "protocol/one_time_key.hpp"

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "openssl/objects.hpp"

namespace pairgate::toll::one_time {
namespace {

using Number = openssl::Owned<BIGNUM, BN_clear_free>;
using Key = openssl::Owned<EC_KEY, EC_KEY_free>;
using Pair = openssl::Owned<ECDSA_SIG, ECDSA_SIG_free>;
using Context = openssl::Owned<BN_CTX, BN_CTX_free>;

constexpr int half = sizeof(Signature) / 2;

void require(bool succeeded) { openssl::require(succeeded, "ECDSA"); }

const EC_GROUP* curve() {
  // Never freed, since a thread may still sign as the process ends.
  static const EC_GROUP* const group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
  require(group != nullptr);
  return group;
}

Key blank_key() {
  Key key(EC_KEY_new());
  require(key && EC_KEY_set_group(key.get(), curve()) == 1);
  return key;
}

// (seed mod (n - 1)) + 1: FIPS 186-5, A.2.1.
Number private_key(const Seed& seed) {
  Number d(BN_new());
  const Number below(BN_dup(EC_GROUP_get0_order(curve())));
  const Context context(BN_CTX_new());
  require(d && below && context);
  BN_set_flags(d.get(), BN_FLG_CONSTTIME);
  require(
      BN_sub_word(below.get(), 1) == 1 && BN_bin2bn(seed.data(), sizeof seed, d.get()) != nullptr &&
      BN_nnmod(d.get(), d.get(), below.get(), context.get()) == 1 && BN_add_word(d.get(), 1) == 1);
  return d;
}

}  // namespace

PublicKey public_key(const Seed& seed) {
  const openssl::Owned<EC_POINT, EC_POINT_clear_free> point(EC_POINT_new(curve()));
  PublicKey out{};
  require(point &&
          EC_POINT_mul(curve(), point.get(), private_key(seed).get(), nullptr, nullptr, nullptr) ==
              1 &&
          EC_POINT_point2oct(curve(), point.get(), POINT_CONVERSION_COMPRESSED, out.data(),
                             out.size(), nullptr) == out.size());
  return out;
}

Signature sign(const Seed& seed, const Digest& digest) {
  const Key key = blank_key();
  require(EC_KEY_set_private_key(key.get(), private_key(seed).get()) == 1);
  const Pair pair(ECDSA_do_sign(digest.data(), sizeof digest, key.get()));
  Signature out{};
  require(pair && BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), out.data(), half) == half &&
          BN_bn2binpad(ECDSA_SIG_get0_s(pair.get()), out.data() + half, half) == half);
  return out;
}

bool verify(const PublicKey& key, const Digest& digest, const Signature& signature) {
  const Key holder = blank_key();
  const Pair pair(ECDSA_SIG_new());
  Number r(BN_bin2bn(signature.data(), half, nullptr));
  Number s(BN_bin2bn(signature.data() + half, half, nullptr));
  require(pair && r && s && ECDSA_SIG_set0(pair.get(), r.release(), s.release()) == 1);
  const bool is_valid =
      EC_KEY_oct2key(holder.get(), key.data(), key.size(), nullptr) == 1 &&
      ECDSA_do_verify(digest.data(), sizeof digest, pair.get(), holder.get()) == 1;
  if (!is_valid) ERR_clear_error();
  return is_valid;
}

}  // namespace pairgate::toll::one_time
