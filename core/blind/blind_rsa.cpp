// RFC 9474, for an encoded message m and a random r:
//   blind    z = m·r^e
//   sign     s = z^d
//   unblind  s/r, which is m^d
#include "blind/blind_rsa.hpp"

#include <openssl/rsa.h>

#include <algorithm>

#include "base/packing.hpp"
#include "openssl/hkdf.hpp"

namespace pairgate::blind {
namespace {

using rsa::Number;
using rsa::require;

// EMSA-PSS-ENCODE: RFC 8017, §9.1.1. OpenSSL's own draws the salt itself, and a wallet must be able
// to repeat a request.
SecretBytes pss_encode(ByteView message, ByteView salt, std::size_t bits) {
  const std::array<std::uint8_t, 8> zeros{};
  const rsa::Digest h = rsa::sha384({zeros, rsa::sha384({message}), salt});
  const std::size_t size = (bits + 7) / 8;
  SecretBytes out(size - salt.size() - h.size() - 2);
  out.push_back(1);
  put_bytes(out, salt);
  for (std::size_t at = 0; at < out.size(); at += h.size()) {
    Bytes counter;
    put_number(counter, at / h.size(), 4);
    const rsa::Digest mask = rsa::sha384({h, counter});
    for (std::size_t i = at; i < std::min(at + mask.size(), out.size()); ++i)
      out[i] ^= mask[i - at];
  }
  out[0] &= static_cast<std::uint8_t>(0xff >> (8 * size - bits));
  put_bytes(out, h);
  out.push_back(0xbc);
  return out;
}

// Arithmetic modulo n, on OpenSSL's constant-time paths.
class ModularArithmetic {
 public:
  explicit ModularArithmetic(const BIGNUM* modulus) : n_(modulus) {
    require(context_ && form_ && BN_MONT_CTX_set(form_.get(), n_, context_.get()) == 1);
  }

  Number reduced(ByteView bytes) const {
    Number out = fresh();
    require(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), out.get()) != nullptr &&
            BN_nnmod(out.get(), out.get(), n_, context_.get()) == 1);
    return out;
  }

  // A value from the other party.
  Number checked(ByteView bytes, std::size_t index) const {
    if (std::ssize(bytes) != BN_num_bytes(n_))
      throw BadValue(index,
                     "is not of the modulus's " + std::to_string(BN_num_bytes(n_)) + " bytes");
    Number out = reduced(bytes);
    const Bytes same = written(out);
    if (!std::equal(same.begin(), same.end(), bytes.begin()))
      throw BadValue(index, "is not below the modulus");
    return out;
  }

  Bytes written(const Number& a) const {
    Bytes out(BN_num_bytes(n_));
    require(BN_bn2binpad(a.get(), out.data(), BN_num_bytes(n_)) >= 0);
    return out;
  }

  Number one() const { return reduced(std::array<std::uint8_t, 1>{1}); }

  Number product(const Number& a, const Number& b) const {
    Number out = fresh();
    require(BN_to_montgomery(out.get(), a.get(), form_.get(), context_.get()) == 1 &&
            BN_mod_mul_montgomery(out.get(), out.get(), b.get(), form_.get(), context_.get()) == 1);
    return out;
  }

  Number power(const Number& a, const BIGNUM* exponent) const {
    Number out = fresh();
    require(BN_mod_exp_mont_consttime(out.get(), a.get(), exponent, n_, context_.get(),
                                      form_.get()) == 1);
    return out;
  }

  // Euclid's steps depend on the number, so it sees only a random multiple.
  Number inverse(const Number& a) const {
    const Number mask = fresh();
    const Number out = fresh();
    require(BN_priv_rand_range(mask.get(), n_) == 1);
    if (BN_mod_inverse(out.get(), product(a, mask).get(), n_, context_.get()) == nullptr) {
      ERR_clear_error();
      throw std::invalid_argument("the RSA modulus has a small factor");
    }
    return product(out, mask);
  }

 private:
  static Number fresh() {
    Number out(BN_new());
    require(out != nullptr);
    BN_set_flags(out.get(), BN_FLG_CONSTTIME);
    return out;
  }

  const BIGNUM* n_;
  openssl::Owned<BN_CTX, BN_CTX_free> context_{BN_CTX_new()};
  openssl::Owned<BN_MONT_CTX, BN_MONT_CTX_free> form_{BN_MONT_CTX_new()};
};

std::vector<RsaBlinding> blindings_of(const Drafts& drafts, std::size_t modulus_size) {
  std::vector<RsaBlinding> blindings;
  blindings.reserve(drafts.size());
  for (const Draft& draft : drafts) {
    // 32 spare bytes make r uniform.
    RsaBlinding each{draft.message, SecretBytes(rsa::salt_size), SecretBytes(modulus_size + 32)};
    const ByteView domain = view_of("pairgate blind RSA 1");
    openssl::hkdf_sha256(each.salt, draft.seed, domain, view_of("salt"));
    openssl::hkdf_sha256(each.factor, draft.seed, domain, view_of("factor"));
    blindings.push_back(std::move(each));
  }
  return blindings;
}

class BlindRsa final : public Scheme {
  Bytes unblinding_key(ByteView /*secret*/) const override { return {}; }

  // §4.3.
  std::vector<Bytes> sign(ByteView secret, Views blinded) const override {
    const unsigned char* next = secret.data();
    const rsa::Key key(d2i_PrivateKey(EVP_PKEY_RSA, nullptr, &next, std::ssize(secret)));
    BIGNUM* n = nullptr;
    require(key && EVP_PKEY_get_bn_param(key.get(), "n", &n) == 1);
    const Number modulus(n);
    const ModularArithmetic modular(n);
    for (std::size_t i = 0; i < blinded.size(); ++i) modular.checked(blinded[i], i);

    const rsa::KeyContext signer = raw_context(key, EVP_PKEY_sign_init);
    const rsa::KeyContext checker = raw_context(key, EVP_PKEY_verify_recover_init);
    std::vector<Bytes> signatures;
    signatures.reserve(blinded.size());
    for (const ByteView z : blinded) {
      Bytes s(z.size());
      Bytes again(z.size());
      std::size_t size = z.size();
      // A signature that a fault has spoiled would give away a prime.
      require(EVP_PKEY_sign(signer.get(), s.data(), &size, z.data(), z.size()) == 1 &&
              EVP_PKEY_verify_recover(checker.get(), again.data(), &size, s.data(), s.size()) ==
                  1 &&
              std::equal(z.begin(), z.end(), again.begin()));
      signatures.push_back(std::move(s));
    }
    return signatures;
  }

  std::vector<Bytes> blind(const PublicKey& key, const Drafts& drafts) const override {
    const auto decoded = rsa::PublicKey::cached(key.verifying);
    return with_stack_wiped(
        [&] { return rsa_blind(*decoded, blindings_of(drafts, decoded->size())); });
  }

  std::vector<Bytes> unblind(const PublicKey& key, const Drafts& drafts,
                             Views replies) const override {
    const auto decoded = rsa::PublicKey::cached(key.verifying);
    return with_stack_wiped(
        [&] { return rsa_unblind(*decoded, blindings_of(drafts, decoded->size()), replies); });
  }

  static rsa::KeyContext raw_context(const rsa::Key& key, int (*start)(EVP_PKEY_CTX*)) {
    rsa::KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
    require(context && start(context.get()) == 1 &&
            EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_NO_PADDING) == 1);
    return context;
  }
};

}  // namespace

std::vector<Bytes> rsa_blind(const rsa::PublicKey& key, std::span<const RsaBlinding> blindings) {
  const ModularArithmetic modular(key.modulus());
  const std::size_t bits = BN_num_bits(key.modulus()) - 1;
  std::vector<Bytes> blinded;
  blinded.reserve(blindings.size());
  Number all = modular.one();
  for (const RsaBlinding& each : blindings) {
    const Number m = modular.reduced(pss_encode(each.message, each.salt, bits));
    const Number z =
        modular.product(m, modular.power(modular.reduced(each.factor), key.exponent()));
    all = modular.product(all, z);
    blinded.push_back(modular.written(z));
  }
  modular.inverse(all);  // it exists only if every m and every r is coprime to n
  return blinded;
}

std::vector<Bytes> rsa_unblind(const rsa::PublicKey& key, std::span<const RsaBlinding> blindings,
                               Views replies) {
  // One inversion serves them all: before[i] is the product of the factors below i.
  const ModularArithmetic modular(key.modulus());
  std::vector<Number> factors;
  std::vector<Number> before;
  before.push_back(modular.one());
  for (const RsaBlinding& each : blindings) {
    factors.push_back(modular.reduced(each.factor));
    before.push_back(modular.product(before.back(), factors.back()));
  }
  Number inverse = modular.inverse(before.back());
  std::vector<Bytes> signatures(blindings.size());
  for (std::size_t i = signatures.size(); i-- > 0;) {
    signatures[i] = modular.written(
        modular.product(modular.checked(replies[i], i), modular.product(inverse, before[i])));
    inverse = modular.product(inverse, factors[i]);
  }
  return signatures;
}

const Scheme& rsa_scheme() {
  static constexpr BlindRsa instance;
  return instance;
}

}  // namespace pairgate::blind
