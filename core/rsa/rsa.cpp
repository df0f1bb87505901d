#include "rsa/rsa.hpp"

#include <fmt/format.h>
#include <openssl/core_names.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace pairgate::rsa {
namespace {

constexpr int least_bits = 2048;
constexpr int most_bits = 4096;
constexpr std::size_t longest_encoding = 600;
constexpr std::size_t most_cached = 64;

const EVP_MD* sha384_method() {
  static const EVP_MD* const method = EVP_MD_fetch(nullptr, "SHA384", nullptr);
  require(method != nullptr);
  return method;
}

template <class Buffer>
Buffer encoded(const EVP_PKEY* key, int (*encode)(const EVP_PKEY*, unsigned char**)) {
  const int size = encode(key, nullptr);
  require(size > 0);
  Buffer out(size);
  unsigned char* next = out.data();
  require(encode(key, &next) == size);
  return out;
}

Number parameter(const EVP_PKEY* key, const char* name) {
  BIGNUM* value = nullptr;
  require(EVP_PKEY_get_bn_param(key, name, &value) == 1);
  return Number(value);
}

Key decoded(ByteView encoding) {
  const unsigned char* next = encoding.data();
  Key key(encoding.size() > longest_encoding ? nullptr
                                             : d2i_PUBKEY(nullptr, &next, std::ssize(encoding)));
  ERR_clear_error();
  if (key && EVP_PKEY_is_a(key.get(), "RSA") == 1) {
    // OpenSSL reads BER, and stops before any bytes that follow.
    const auto canonical = encoded<Bytes>(key.get(), i2d_PUBKEY);
    if (std::equal(canonical.begin(), canonical.end(), encoding.begin(), encoding.end()))
      return key;
  }
  throw InputError(Reason::public_key_encoding,
                   "the public key is not an RSA SubjectPublicKeyInfo in DER of up to 4,096 bits");
}

}  // namespace

Digest sha384(std::initializer_list<ByteView> parts) {
  const openssl::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  require(context && EVP_DigestInit_ex2(context.get(), sha384_method(), nullptr) == 1);
  for (const ByteView part : parts)
    require(EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1);
  Digest digest;
  require(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) == 1);
  return digest;
}

PublicKey::PublicKey(ByteView encoding)
    : key_(decoded(encoding)),
      modulus_(parameter(key_.get(), OSSL_PKEY_PARAM_RSA_N)),
      exponent_(parameter(key_.get(), OSSL_PKEY_PARAM_RSA_E)) {
  const int bits = BN_num_bits(modulus());
  if (bits < least_bits || bits > most_bits) {
    throw InputError(Reason::public_key_length,
                     "an RSA modulus needs 2,048 to 4,096 bits, not " + std::to_string(bits));
  }
  if (BN_is_odd(modulus()) == 0 || BN_is_word(exponent(), RSA_F4) == 0) {
    throw InputError(Reason::public_key_encoding,
                     "an RSA key needs an odd modulus, and the exponent 65,537");
  }
}

std::shared_ptr<const PublicKey> PublicKey::cached(const Bytes& encoding) {
  struct Cache {
    std::mutex mutex;
    std::map<Bytes, std::shared_ptr<const PublicKey>> keys;
  };
  // Never freed, so that it stays usable while the program exits.
  static Cache& cache = *new Cache;
  {
    const std::scoped_lock lock(cache.mutex);
    if (const auto found = cache.keys.find(encoding); found != cache.keys.end())
      return found->second;
  }
  auto key = std::make_shared<const PublicKey>(encoding);
  const std::scoped_lock lock(cache.mutex);
  if (cache.keys.size() == most_cached) cache.keys.clear();
  return cache.keys[encoding] = std::move(key);
}

bool PublicKey::verifies(ByteView message, ByteView signature, std::size_t salt_bytes) const {
  if (signature.size() != size()) return false;
  const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key_.get(), nullptr));
  require(context && EVP_PKEY_verify_init(context.get()) == 1 &&
          EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_PKCS1_PSS_PADDING) == 1 &&
          EVP_PKEY_CTX_set_signature_md(context.get(), sha384_method()) == 1 &&
          EVP_PKEY_CTX_set_rsa_pss_saltlen(context.get(), static_cast<int>(salt_bytes)) == 1);
  const Digest digest = sha384({message});
  const int result = EVP_PKEY_verify(context.get(), signature.data(), signature.size(),
                                     digest.data(), digest.size());
  require(result >= 0);
  if (result == 0) ERR_clear_error();
  return result == 1;
}

Verdict verify(const VerifyItem& item) try {
  if (!item.public_keys.empty() || !item.messages.empty() || !item.dst.empty())
    return {false, Reason::conflicting_fields, "the suite rsa has no aggregates, and no dst"};
  if (item.public_key.empty()) return {false, Reason::no_public_key, "there is no public key"};
  if (!item.message) return {false, Reason::message_count, "there is no message"};
  const auto key = PublicKey::cached(item.public_key);
  if (item.signature.size() != key->size()) {
    return {false, Reason::signature_length,
            fmt::format("this key's signatures have {} bytes, not {}", key->size(),
                        item.signature.size())};
  }
  if (key->verifies(*item.message, item.signature)) return {true, Reason::unspecified, {}};
  return {false, Reason::mismatch, "the signature does not match the message and the public key"};
} catch (const InputError& error) {
  return {false, error.reason(), error.what()};
}

KeyPair pair_of(const Key& key) {
  return {encoded<SecretBytes>(key.get(), i2d_PrivateKey), encoded<Bytes>(key.get(), i2d_PUBKEY)};
}

KeyPair generate() {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", generated_bits));
  require(key != nullptr);
  return pair_of(key);
}

}  // namespace pairgate::rsa
