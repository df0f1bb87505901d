#pragma once

#include <cstddef>
#include <type_traits>

namespace pairgate::kernels {

void wipe(void* memory, std::size_t size);

// A secret that is zeroed when it goes out of scope, by an exception too.
template <class T>
  requires std::is_trivially_copyable_v<T>
struct Wiped {
  T value{};

  Wiped() = default;
  Wiped(const Wiped&) = delete;
  Wiped& operator=(const Wiped&) = delete;
  ~Wiped() { wipe(&value, sizeof value); }
};

}  // namespace pairgate::kernels
