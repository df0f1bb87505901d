// gRPC's C++ API can reload certificates only by watching files, with no check that a key and a
// certificate belong together. Its C API asks a function before each handshake.
#include "service/tls_credentials.hpp"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <grpcpp/security/server_credentials.h>

#include <mutex>
#include <stdexcept>
#include <string>

namespace pairgate::service {
namespace {

class TlsCredentials final : public grpc::ServerCredentials {
 public:
  explicit TlsCredentials(const tls::Certificates& certificates) : certificates_(certificates) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {
    throw std::logic_error("the dispatcher checks callers");
  }

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* const credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY, fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  static grpc_ssl_certificate_config_reload_status fetch(
      void* object, grpc_ssl_server_certificate_config** config) {
    auto& self = *static_cast<TlsCredentials*>(object);
    const std::scoped_lock lock(self.mutex_);
    const auto identity = self.certificates_.identity();
    if (identity == self.in_use_) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;

    self.in_use_ = identity;
    const grpc_ssl_pem_key_cert_pair pair{identity->private_key.c_str(),
                                          identity->certificate_chain.c_str()};
    *config = grpc_ssl_server_certificate_config_create(identity->client_roots.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const tls::Certificates& certificates_;
  std::mutex mutex_;
  std::shared_ptr<const tls::Identity> in_use_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> tls_credentials(const tls::Certificates& certificates) {
  return std::make_shared<TlsCredentials>(certificates);
}

}  // namespace pairgate::service
