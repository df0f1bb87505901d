#pragma once

#include "base/bytes.hpp"

namespace pairgate::openssl {

// RFC 5869, by OpenSSL. Throws std::runtime_error if that fails.
void hkdf_sha256(std::span<std::uint8_t> out, ByteView key, ByteView salt, ByteView info);

}  // namespace pairgate::openssl
