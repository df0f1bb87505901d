#include "tls/x509.hpp"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <ctime>
#include <stdexcept>

#include "base/time.hpp"

namespace pairgate::tls {
namespace {

// 112 bits: no SHA-1, and no RSA below 2048 bits.
constexpr int security_level = 2;
constexpr int min_rsa_bits = 2048;
constexpr int max_rsa_bits = 8192;

std::int64_t seconds_of(const ASN1_TIME* time) {
  std::tm parts{};
  return ASN1_TIME_to_tm(time, &parts) == 1 ? timegm(&parts) : 0;
}

std::string date_text(std::int64_t seconds) { return utc_time(seconds, "%F %T UTC"); }

std::string text_parameter(const Key& key, const char* name) {
  std::array<char, 64> text{};
  EVP_PKEY_get_utf8_string_param(key.get(), name, text.data(), text.size(), nullptr);
  return text.data();
}

bool is_of_accepted_kind(const Key& key) {
  const int bits = EVP_PKEY_get_bits(key.get());
  const int type = EVP_PKEY_get_base_id(key.get());
  if (type == EVP_PKEY_RSA) return bits >= min_rsa_bits && bits <= max_rsa_bits;
  if (type != EVP_PKEY_EC) return type == EVP_PKEY_ED25519;
  const std::string curve = text_parameter(key, OSSL_PKEY_PARAM_GROUP_NAME);
  return (curve == SN_X9_62_prime256v1 || curve == SN_secp384r1 || curve == SN_secp521r1) &&
         text_parameter(key, OSSL_PKEY_PARAM_EC_ENCODING) == OSSL_PKEY_EC_ENCODING_GROUP;
}

}  // namespace

void require(bool succeeded) {
  if (succeeded) return;
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  throw std::runtime_error(std::string("OpenSSL failed: ") + (reason ? reason : "no reason given"));
}

ErrorScope::~ErrorScope() { ERR_clear_error(); }

std::int64_t now() { return std::time(nullptr); }

std::int64_t start_of(const Certificate& certificate) {
  return seconds_of(X509_get0_notBefore(certificate.get()));
}

std::int64_t end_of(const Certificate& certificate) {
  return seconds_of(X509_get0_notAfter(certificate.get()));
}

bool is_self_signed(const Certificate& certificate) {
  return X509_self_signed(certificate.get(), 0) == 1;
}

bool belong_together(const Certificate& certificate, const Key& key) {
  return X509_check_private_key(certificate.get(), key.get()) == 1;
}

Key public_key_of(const Certificate& certificate) {
  return owned(X509_get_pubkey(certificate.get()), EVP_PKEY_free);
}

Digest sha256(const unsigned char* bytes, std::size_t size) {
  Digest digest{};
  require(EVP_Digest(bytes, size, digest.data(), nullptr, EVP_sha256(), nullptr) == 1);
  return digest;
}

Digest digest_of(const Certificate& certificate) {
  Digest digest{};
  require(X509_digest(certificate.get(), EVP_sha256(), digest.data(), nullptr) == 1);
  return digest;
}

Digest digest_of(const Key& public_key) {
  unsigned char* der = nullptr;
  const int size = i2d_PUBKEY(public_key.get(), &der);
  return sha256(owned(der, [](void* memory) { OPENSSL_free(memory); }).get(), size);
}

std::optional<std::string> date_fault(const Certificate& certificate) {
  if (now() >= end_of(certificate)) return "expired at " + date_text(end_of(certificate));
  if (now() < start_of(certificate))
    return "is not valid until " + date_text(start_of(certificate));
  return std::nullopt;
}

std::optional<std::string> key_fault(const Key& key) {
  if (!is_of_accepted_kind(key)) {
    return "is weak, or of a kind that TLS does not take: use ECDSA on the named curve P-256, "
           "P-384 or P-521, Ed25519, or RSA of 2048 to 8192 bits";
  }
  const auto context = owned(EVP_PKEY_CTX_new(key.get(), nullptr), EVP_PKEY_CTX_free);
  if (EVP_PKEY_public_check(context.get()) != 1) return "is not a sound key of its kind";
  return std::nullopt;
}

std::optional<std::string> chain_fault(const Chain& chain, const Chain& roots, Role role) {
  const auto store = owned(X509_STORE_new(), X509_STORE_free);
  if (roots.empty()) require(X509_STORE_set_default_paths(store.get()) == 1);
  for (const Certificate& root : roots) require(X509_STORE_add_cert(store.get(), root.get()) == 1);
  const auto shown = owned(sk_X509_new_null(), [](STACK_OF(X509) * list) { sk_X509_free(list); });
  for (const Certificate& link : chain) require(sk_X509_push(shown.get(), link.get()) > 0);

  const auto context = owned(X509_STORE_CTX_new(), X509_STORE_CTX_free);
  require(X509_STORE_CTX_init(context.get(), store.get(), chain.front().get(), shown.get()) == 1);
  require(X509_STORE_CTX_set_default(context.get(),
                                     role == Role::server ? "ssl_server" : "ssl_client") == 1);
  X509_VERIFY_PARAM_set_auth_level(X509_STORE_CTX_get0_param(context.get()), security_level);
  if (X509_verify_cert(context.get()) == 1) return std::nullopt;
  return X509_verify_cert_error_string(X509_STORE_CTX_get_error(context.get()));
}

}  // namespace pairgate::tls
