#pragma once

#include <openssl/types.h>

#include <memory>
#include <mutex>

#include "tls/certificates.hpp"

namespace pairgate::transport {

// OpenSSL's settings for a server's handshakes, made anew whenever its certificates change. Safe to
// share between threads.
class TlsContext {
 public:
  explicit TlsContext(const tls::Certificates& certificates) : certificates_(certificates) {}

  std::shared_ptr<SSL_CTX> current();

 private:
  const tls::Certificates& certificates_;
  std::mutex mutex_;
  std::shared_ptr<const tls::Identity> identity_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace pairgate::transport
