// OpenSSL's certificates and keys, and questions about them.
#pragma once

#include <openssl/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tls/certificates.hpp"

namespace pairgate::tls {

using Certificate = std::shared_ptr<X509>;
using Chain = std::vector<Certificate>;
using Key = std::shared_ptr<EVP_PKEY>;

inline constexpr std::int64_t day = 86'400;

// A key, with its certificate first in the chain.
struct CertifiedKey {
  Chain chain;
  Key key;
};

// For steps that no input can fail. Throws std::runtime_error.
void require(bool succeeded);

template <class T, class Free>
std::unique_ptr<T, Free> owned(T* made, Free free) {
  require(made != nullptr);
  return {made, free};
}

// Empties this thread's queue of errors as it goes, or they would be taken for a connection's.
struct ErrorScope {
  ErrorScope() = default;
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ~ErrorScope();
};

std::int64_t now();
std::int64_t start_of(const Certificate& certificate);
std::int64_t end_of(const Certificate& certificate);
bool is_self_signed(const Certificate& certificate);
bool belong_together(const Certificate& certificate, const Key& key);
Key public_key_of(const Certificate& certificate);

Digest sha256(const unsigned char* bytes, std::size_t size);
Digest digest_of(const Certificate& certificate);
Digest digest_of(const Key& public_key);

// Each gives the fault, as the rest of a sentence, or nothing if there is none.
std::optional<std::string> date_fault(const Certificate& certificate);
std::optional<std::string> key_fault(const Key& key);

enum class Role { server, client };

// Why a handshake would refuse the chain, if it would. No roots means the system's.
std::optional<std::string> chain_fault(const Chain& chain, const Chain& roots, Role role);

}  // namespace pairgate::tls
