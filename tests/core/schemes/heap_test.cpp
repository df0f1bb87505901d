// A program of its own, since it replaces the allocator to see what is freed.
#include <cstdlib>
#include <cstring>

#include "core/support/engines.hpp"
#include "core/support/points.hpp"
#include "support/catch.hpp"

namespace {

// Each block's size is kept in front of it, in enough room for any alignment.
constexpr std::size_t header_size = 64;
// Smaller blocks hold indices. An element of Fp2 has this size.
constexpr std::size_t least_watched = 96;
std::size_t unwiped_blocks = 0;

void* take(std::size_t size) {
  void* block = nullptr;
  if (posix_memalign(&block, header_size, header_size + size) != 0) throw std::bad_alloc();
  std::memset(block, 0, header_size + size);
  std::memcpy(block, &size, sizeof size);
  return static_cast<char*>(block) + header_size;
}

[[gnu::noinline]] void give_back(void* memory) {
  if (!memory) return;
  char* bytes = static_cast<char*>(memory);
  std::size_t size = 0;
  std::memcpy(&size, bytes - header_size, sizeof size);
  if (size >= least_watched && std::any_of(bytes, bytes + size, [](char c) { return c != 0; }))
    ++unwiped_blocks;
  std::free(bytes - header_size);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) { return take(size); }
void* operator new(std::size_t size, std::align_val_t /*alignment*/) { return take(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept try {
  return take(size);
} catch (const std::bad_alloc&) {
  return nullptr;
}
void operator delete(void* memory) noexcept { give_back(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { give_back(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { give_back(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  give_back(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace pairgate::test {

TEST_CASE("what derives from an identity's key is wiped before it is freed") {
  const schemes::Pair pair{Points<schemes::G1>::generator(), Points<schemes::G2>::generator()};
  const schemes::Scalar secret{1, 2, 3, 4};
  const auto unwiped_by = [](const auto& work) {
    work();  // makes the constants
    unwiped_blocks = 0;
    work();
    return unwiped_blocks;
  };
  for (const schemes::Engine* engine : engines()) {
    CAPTURE(engine->kernel);
    CHECK(unwiped_by([&] {
            const auto values = engine->pairing.products({&pair, 1}, std::array<std::size_t, 1>{1});
            engine->pairing.power(values, {&secret, 1});
            engine->g1.encode(engine->g1.multiply({&pair.p, 1}, {&secret, 1}),
                              curve::Form::compressed);
          }) == 0);
    CHECK(unwiped_by([&] { engine->g1.clear_cofactor({&pair.p, 1}); }) > 0);
  }
}

}  // namespace pairgate::test
