// Repeatable randomness for tests.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace pairgate::test {

// PAIRGATE_TEST_SEED, or a fixed default. A failing run prints it.
std::uint64_t seed();

class Seeded {
 public:
  std::uint64_t word() { return generator_(); }
  std::size_t below(std::size_t bound) { return word() % bound; }
  std::vector<std::uint8_t> bytes(std::size_t count);
  // Long runs of ones and zeros, which is where carries break.
  std::vector<std::uint8_t> runs(std::size_t count);

 private:
  std::mt19937_64 generator_{seed()};
};

}  // namespace pairgate::test
