#include "support/seeded.hpp"

#include <cstdlib>
#include <string>

namespace pairgate::test {

std::uint64_t seed() {
  const char* chosen = std::getenv("PAIRGATE_TEST_SEED");  // NOLINT(concurrency-mt-unsafe)
  return chosen ? std::stoull(chosen) : 12381;
}

std::vector<std::uint8_t> Seeded::bytes(std::size_t count) {
  std::vector<std::uint8_t> out(count);
  for (auto& byte : out) byte = static_cast<std::uint8_t>(word());
  return out;
}

std::vector<std::uint8_t> Seeded::runs(std::size_t count) {
  std::vector<std::uint8_t> out(count);
  std::size_t bit = below(2);
  for (std::size_t i = 0; i < 8 * count; ++i) {
    if (below(48) == 0) bit ^= 1;
    out[i / 8] |= static_cast<std::uint8_t>(bit << (7 - i % 8));
  }
  return out;
}

}  // namespace pairgate::test
