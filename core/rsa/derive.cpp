// The two primes are the first that a stream of independent candidates gives, so they are as
// uniform as random ones. Stored keys depend on every step, so none may change.
#include "rsa/derive.hpp"

#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

#include <string>
#include <utility>

#include "openssl/hkdf.hpp"

namespace pairgate::rsa {
namespace {

Number secret_number() {
  Number number(BN_secure_new());
  require(number != nullptr);
  BN_set_flags(number.get(), BN_FLG_CONSTTIME);
  return number;
}

Number prime_from(ByteView seed, const std::string& name, BN_CTX* context) {
  Number prime = secret_number();
  SecretBytes bytes(generated_bits / 16);
  for (unsigned attempt = 0;; ++attempt) {
    openssl::hkdf_sha256(bytes, seed, view_of("pairgate rsa 1"),
                         view_of(name + std::to_string(attempt)));
    bytes.front() |= 0xc0;  // so that the product has all its bits
    bytes.back() |= 1;
    require(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), prime.get()) != nullptr);
    if (BN_mod_word(prime.get(), RSA_F4) == 1) continue;  // the exponent would have no inverse
    const int verdict = BN_check_prime(prime.get(), context, nullptr);
    require(verdict >= 0);
    if (verdict == 1) return prime;
  }
}

Key key_with(std::initializer_list<std::pair<const char*, const Number&>> numbers) {
  const openssl::Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
  require(builder != nullptr);
  for (const auto& [name, number] : numbers)
    require(OSSL_PARAM_BLD_push_BN(builder.get(), name, number.get()) == 1);
  // It wipes the numbers that are marked as secure.
  const openssl::Owned<OSSL_PARAM, OSSL_PARAM_free> fields(OSSL_PARAM_BLD_to_param(builder.get()));
  const KeyContext context(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr));
  EVP_PKEY* key = nullptr;
  require(fields && context && EVP_PKEY_fromdata_init(context.get()) == 1 &&
          EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, fields.get()) == 1);
  return Key(key);
}

}  // namespace

KeyPair derive(ByteView seed) {
  const openssl::Owned<BN_CTX, BN_CTX_free> owned(BN_CTX_secure_new());
  BN_CTX* const context = owned.get();
  require(context != nullptr);
  const Number p = prime_from(seed, "p", context);
  const Number q = prime_from(seed, "q", context);
  const Number one = secret_number();
  const Number e = secret_number();
  require(BN_one(one.get()) == 1 && BN_set_word(e.get(), RSA_F4) == 1);

  const auto product = [&](const Number& a, const Number& b) {
    Number result = secret_number();
    require(BN_mul(result.get(), a.get(), b.get(), context) == 1);
    return result;
  };
  const auto inverse = [&](const Number& a, const Number& modulus) {
    Number result = secret_number();
    require(BN_mod_inverse(result.get(), a.get(), modulus.get(), context) != nullptr);
    return result;
  };
  const auto less_one = [&](const Number& a) {
    Number result = secret_number();
    require(BN_sub(result.get(), a.get(), one.get()) == 1);
    return result;
  };
  const Number n = product(p, q);
  // FIPS 186-5, A.1.1: the primes are far apart, and d is below lcm(p - 1, q - 1).
  const Number gap = secret_number();
  const Number common = secret_number();
  const Number lcm = secret_number();
  require(BN_sub(gap.get(), p.get(), q.get()) == 1 &&
          BN_num_bits(gap.get()) > static_cast<int>(generated_bits) / 2 - 99);
  require(BN_gcd(common.get(), less_one(p).get(), less_one(q).get(), context) == 1 &&
          BN_div(lcm.get(), nullptr, product(less_one(p), less_one(q)).get(), common.get(),
                 context) == 1);
  const Number d = inverse(e, lcm);
  const Number d_p = inverse(e, less_one(p));
  const Number d_q = inverse(e, less_one(q));
  const Number q_inverse = inverse(q, p);
  return pair_of(key_with({{OSSL_PKEY_PARAM_RSA_N, n},
                           {OSSL_PKEY_PARAM_RSA_E, e},
                           {OSSL_PKEY_PARAM_RSA_D, d},
                           {OSSL_PKEY_PARAM_RSA_FACTOR1, p},
                           {OSSL_PKEY_PARAM_RSA_FACTOR2, q},
                           {OSSL_PKEY_PARAM_RSA_EXPONENT1, d_p},
                           {OSSL_PKEY_PARAM_RSA_EXPONENT2, d_q},
                           {OSSL_PKEY_PARAM_RSA_COEFFICIENT1, q_inverse}}));
}

}  // namespace pairgate::rsa
