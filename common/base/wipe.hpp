// Erasing secrets.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace pairgate {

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

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class Other>
  explicit WipingAllocator(const WipingAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }

  void deallocate(T* memory, std::size_t count) {
    wipe(memory, count * sizeof(T));
    std::allocator<T>().deallocate(memory, count);
  }

  friend bool operator==(WipingAllocator, WipingAllocator) = default;
};

template <class T>
using WipedVector = std::vector<T, WipingAllocator<T>>;

using SecretBytes = WipedVector<unsigned char>;

// Zeroes the 512 KiB of stack below the caller. A test checks that no engine goes deeper.
void wipe_stack();

// Runs `action`, and then erases the copies of secrets that the compiler left on the stack.
template <class Action>
auto with_stack_wiped(Action action) {
  struct Afterwards {
    ~Afterwards() { wipe_stack(); }
  } const afterwards;
  // In a frame of its own, so that its locals are among what is wiped.
  return [&]() __attribute__((noinline)) { return action(); }();
}

}  // namespace pairgate
