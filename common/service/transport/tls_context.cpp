#include "transport/tls_context.hpp"

#include <openssl/ssl.h>

#include <array>

#include "tls/pem.hpp"
#include "tls/policy.hpp"
#include "tls/x509.hpp"

namespace pairgate::transport {
namespace {

// OpenSSL allocates as much as a client says that it will send.
constexpr long max_client_chain_bytes = 32 << 10;

int choose_http2(SSL* /*connection*/, const unsigned char** chosen, unsigned char* chosen_size,
                 const unsigned char* offered, unsigned int offered_size, void* /*unused*/) {
  static constexpr std::array<unsigned char, 3> http2{2, 'h', '2'};
  const int outcome = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size,
                                            http2.data(), http2.size(), offered, offered_size);
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

std::shared_ptr<SSL_CTX> context_for(const tls::Identity& identity) {
  using tls::require;
  const tls::ErrorScope errors;
  const std::shared_ptr<SSL_CTX> kept = tls::owned(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* const context = kept.get();
  tls::apply_server_policy(context);
  // A resumed session would link a driver's connections, and outlive a change of roots.
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_read_ahead(context, 1);
  SSL_CTX_set_max_cert_list(context, max_client_chain_bytes);
  SSL_CTX_set_alpn_select_cb(context, choose_http2, nullptr);

  const tls::Chain chain = tls::parse_chain(identity.certificate_chain);
  const tls::Key key = tls::parse_private_key(identity.private_key);
  require(!chain.empty() && key && SSL_CTX_use_certificate(context, chain.front().get()) == 1);
  require(SSL_CTX_use_PrivateKey(context, key.get()) == 1);
  for (std::size_t i = 1; i < chain.size(); ++i)
    require(SSL_CTX_add1_chain_cert(context, chain[i].get()) == 1);

  // A client need show no certificate, but one that it shows must be good.
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  for (const tls::Certificate& root : tls::parse_chain(identity.client_roots)) {
    require(X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root.get()) == 1);
    require(SSL_CTX_add_client_CA(context, root.get()) == 1);
  }
  return kept;
}

}  // namespace

std::shared_ptr<SSL_CTX> TlsContext::current() {
  const std::scoped_lock lock(mutex_);
  if (const auto identity = certificates_.identity(); identity != identity_) {
    context_ = context_for(*identity);
    identity_ = identity;
  }
  return context_;
}

}  // namespace pairgate::transport
