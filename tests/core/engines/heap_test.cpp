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
// Of all that was freed unwiped, in order.
std::size_t freed_digest = 0;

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
  if (size >= least_watched)
    freed_digest = 31 * freed_digest + std::hash<std::string_view>()({bytes, size});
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
  for (const bls12_381::Engine* engine : all_engines()) {
    CAPTURE(engine->kernel);
    // Public digits are freed as they are, but are the same whatever the secret.
    const auto leaves_traces = [&](const auto& work) {
      const auto freed_with = [&](const bls12_381::Scalar& secret) {
        const auto key =
            engine->g1.multiply(std::array{Points<bls12_381::G1>::generator()}, {&secret, 1});
        freed_digest = 0;
        work(bls12_381::Pair{key[0], Points<bls12_381::G2>::generator()}, secret);
        return freed_digest;
      };
      freed_with({1});  // makes the constants
      return freed_with({1, 2, 3, 4}) != freed_with({5, 6, 7, 8});
    };
    CHECK_FALSE(leaves_traces([&](const bls12_381::Pair& pair, const bls12_381::Scalar& secret) {
      const auto values = engine->pairing.products({&pair, 1}, std::array<std::size_t, 1>{1});
      engine->pairing.power(values, {&secret, 1});
      engine->g1.encode(engine->g1.multiply({&pair.p, 1}, {&secret, 1}), curve::Form::compressed);
    }));
    CHECK(leaves_traces([&](const bls12_381::Pair& pair, const bls12_381::Scalar& /*secret*/) {
      engine->g1.clear_cofactor({&pair.p, 1});
    }));
  }
}

}  // namespace pairgate::test
