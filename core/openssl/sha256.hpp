#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "base/bytes.hpp"

struct evp_md_ctx_st;

namespace pairgate::openssl {

// OpenSSL's SHA-256, for one digest after another. Throws std::runtime_error if OpenSSL fails.
class Sha256 {
 public:
  using Digest = std::array<std::uint8_t, 32>;

  Sha256();

  Sha256& add(ByteView bytes);
  // Also starts the next digest.
  Digest finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace pairgate::openssl
