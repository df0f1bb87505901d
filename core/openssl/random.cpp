#include "openssl/random.hpp"

#include <openssl/rand.h>

#include <stdexcept>

namespace pairgate::openssl {

void fill_random(std::span<std::uint8_t> bytes) {
  if (RAND_priv_bytes_ex(nullptr, bytes.data(), bytes.size(), 0) != 1)
    throw std::runtime_error("the system's random generator failed");
}

}  // namespace pairgate::openssl
