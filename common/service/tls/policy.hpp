#pragma once

#include <openssl/types.h>

namespace pairgate::tls {

// Sets the versions, ciphers and groups that every port of ours allows, and bounds what a hello can
// cost. Throws std::runtime_error if OpenSSL lacks them.
void apply_server_policy(SSL_CTX* context);

}  // namespace pairgate::tls
