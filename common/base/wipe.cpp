#include "base/wipe.hpp"

#include <array>
#include <cstring>

namespace pairgate {

void wipe(void* memory, std::size_t size) {
  if (size > 0) explicit_bzero(memory, size);
}

// AddressSanitizer would pad the frame, and leave the padding as it was.
[[gnu::noinline, gnu::no_sanitize_address]] void wipe_stack() {
  std::array<unsigned char, std::size_t{512} * 1024> below{};
  asm volatile("" : : "r"(below.data()) : "memory");
}

}  // namespace pairgate
