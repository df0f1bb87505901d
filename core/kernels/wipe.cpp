#include "kernels/wipe.hpp"

#include <openssl/crypto.h>

namespace pairgate::kernels {

void wipe(void* memory, std::size_t size) { OPENSSL_cleanse(memory, size); }

}  // namespace pairgate::kernels
