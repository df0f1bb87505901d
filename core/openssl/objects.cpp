#include "openssl/objects.hpp"

#include <malloc.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/wipe.hpp"

namespace pairgate::openssl {
namespace {

void* allocate(std::size_t size, const char* /*file*/, int /*line*/) { return std::malloc(size); }

void release(void* block, const char* /*file*/, int /*line*/) {
  if (block != nullptr) wipe(block, malloc_usable_size(block));
  std::free(block);
}

void* reallocate(void* block, std::size_t size, const char* file, int line) {
  void* const moved = size == 0 ? nullptr : std::malloc(size);
  if (moved == nullptr && size != 0) return nullptr;
  if (moved != nullptr && block != nullptr)
    std::memcpy(moved, block, std::min(size, malloc_usable_size(block)));
  release(block, file, line);
  return moved;
}

}  // namespace

void wipe_what_it_frees() {
  if (CRYPTO_set_mem_functions(allocate, reallocate, release) != 1)
    throw std::logic_error("OpenSSL was used before its freed memory could be wiped");
}

}  // namespace pairgate::openssl
