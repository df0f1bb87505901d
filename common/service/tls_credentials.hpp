#pragma once

#include <memory>

#include "tls/certificates.hpp"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace pairgate::service {

// Each new connection gets the current identity. A client need not show a certificate, since it may
// have an API key; one that it does show must verify. The result must outlast the server.
std::shared_ptr<grpc::ServerCredentials> tls_credentials(const tls::Certificates& certificates);

}  // namespace pairgate::service
