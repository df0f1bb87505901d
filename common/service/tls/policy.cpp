#include "tls/policy.hpp"

#include <openssl/ssl.h>

#include <cstddef>

#include "tls/x509.hpp"

namespace pairgate::tls {
namespace {

constexpr std::size_t max_suite_list_bytes = 512;

// OpenSSL keeps two lists of a client's suites for as long as the connection lasts.
int limit_suites(SSL* connection, int* alert, void* /*unused*/) {
  const unsigned char* suites = nullptr;
  if (SSL_client_hello_get0_ciphers(connection, &suites) <= max_suite_list_bytes)
    return SSL_CLIENT_HELLO_SUCCESS;
  *alert = SSL_AD_ILLEGAL_PARAMETER;
  return SSL_CLIENT_HELLO_ERROR;
}

}  // namespace

void apply_server_policy(SSL_CTX* context) {
  require(SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1);
  require(SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20") == 1);
  // By default a client may choose a finite field of 8,192 bits, at no cost to itself.
  require(SSL_CTX_set1_groups_list(context, "X25519:P-256:P-384:P-521") == 1);
  SSL_CTX_set_client_hello_cb(context, limit_suites, nullptr);
  SSL_CTX_set_options(context,
                      SSL_OP_NO_COMPRESSION | SSL_OP_NO_RENEGOTIATION | SSL_OP_CLEANSE_PLAINTEXT);
}

}  // namespace pairgate::tls
