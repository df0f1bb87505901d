#include <pthread.h>

#include <cstring>
#include <functional>

#include "core/schemes/items.hpp"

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
    typename curve::Split<G>::Parts parts;
    schemes::Scalar used_up = scalar;
    curve::Split<G>::into(parts, used_up);
    for (const auto& part : parts) words.push_back(part[0]);
  };
  add_parts(schemes::G1{});
  add_parts(schemes::G2{});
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

}  // namespace pairgate::test
