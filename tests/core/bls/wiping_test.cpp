#include <pthread.h>

#include <cstring>
#include <functional>

#include "core/support/curves.hpp"
#include "core/support/items.hpp"

namespace pairgate::test {
namespace {

// Runs `action` on a stack that can be searched afterwards, and returns that stack.
Bytes stack_after(std::function<void()> action, std::size_t size) {
  Bytes stack(size);
  pthread_attr_t attributes;
  REQUIRE(pthread_attr_init(&attributes) == 0);
  REQUIRE(pthread_attr_setstack(&attributes, stack.data(), stack.size()) == 0);
  const auto run = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, run, &action) == 0);
  REQUIRE(pthread_join(thread, nullptr) == 0);
  pthread_attr_destroy(&attributes);
  return stack;
}

bool holds_any(const Bytes& memory, std::span<const kernels::Word> words) {
  return std::any_of(words.begin(), words.end(), [&](const kernels::Word& word) {
    return memmem(memory.data(), memory.size(), &word, sizeof word) != nullptr;
  });
}

// The secret's limbs, and those of its parts in both groups.
std::vector<kernels::Word> traces_of(const bls::SecretKey& key) {
  const auto scalar = kernels::from_big_endian<4>(key.bytes());
  std::vector<kernels::Word> words(scalar.begin(), scalar.end());
  const auto add_parts = [&]<class G>(G) {
    std::array<curve::Lattice::Part, G::dimension> parts;
    curve::lattice<bls12_381::Curve, G::dimension>().split(parts, scalar);
    for (const auto& part : parts) words.push_back(part[0]);
  };
  add_parts(bls12_381::G1{});
  add_parts(bls12_381::G2{});
  return words;
}

constexpr std::size_t stack_size = std::size_t{4} << 20;

}  // namespace

TEST_CASE("deriving a key and signing leave no trace of it on the stack") {
  const Suite suite = GENERATE(Suite::g1_basic, Suite::g2_basic);
  const Bytes ikm(32, 9);
  const auto traces = traces_of(bls::SecretKey::derive(suite, ikm));
  const auto sign = [&] { bls::SecretKey::derive(suite, ikm).sign_batch(std::vector<Bytes>(9)); };
  CHECK_FALSE(holds_any(stack_after(sign, stack_size), traces));

  const auto leak = [&]() __attribute__((no_sanitize_address)) {
    std::array<volatile kernels::Word, 4096> copies;
    for (auto& copy : copies) copy = traces[0];
  };
  CHECK(holds_any(stack_after(leak, stack_size), traces));
}

#ifndef __SANITIZE_ADDRESS__  // which pads every frame
TEST_CASE("no curve's work on secrets reaches below the stack that is wiped") {
  // The thread's own frames are at the top, and the wipe leaves return addresses below itself.
  const auto bytes_left_by = [](const std::function<void()>& action) {
    const Bytes stack = stack_after([&] { with_stack_wiped(action); }, stack_size);
    return std::count_if(stack.begin(), stack.end() - (16 << 10), std::identity());
  };
  for (const Kernels& each : all_curves()) {
    for (const engines::AnyCurve* curve : each) {
      if (curve->gt.kernel() == "plain lanes") continue;
      CAPTURE(curve->name, curve->gt.kernel());
      const auto work = [&] {
        for (const std::size_t count : {1, 8}) {
          const std::vector secrets(count, curve->scalars.random());
          engines::Pairings pairings{
              curve->g1.multiples(secrets), curve->g2.multiples(secrets), {}};
          for (std::size_t end = 1; end <= count; ++end) pairings.ends.push_back(end);
          curve->g2.encode(pairings.g2, curve::Form::compressed);
          curve->gt.multiply(curve->products(pairings), secrets);
        }
        // Enough pairs for the affine loop in each lane.
        const std::size_t pairs = curve->gt.kernel() == "ifma" ? 112 : 14;
        curve->products({std::vector(pairs, curve->g1.generator()),
                         std::vector(pairs, curve->g2.generator()),
                         {pairs}});
      };
      work();  // makes the constants
      CHECK(bytes_left_by(work) <= 128);
    }
  }
  const auto too_deep = [] {
    std::array<volatile char, 600 << 10> bytes;
    for (auto& byte : bytes) byte = 1;
  };
  CHECK(bytes_left_by(too_deep) > 128);
}
#endif

}  // namespace pairgate::test
