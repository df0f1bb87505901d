#include "schemes/random.hpp"

#include <openssl/rand.h>

#include <stdexcept>

namespace pairgate::schemes {
namespace {

void fill(void* memory, std::size_t size) {
  if (RAND_priv_bytes_ex(nullptr, static_cast<unsigned char*>(memory), size, 0) != 1) {
    throw std::runtime_error("the system's random generator failed");
  }
}

}  // namespace

void fill_random(std::span<std::uint8_t> bytes) { fill(bytes.data(), bytes.size()); }

std::vector<curve::Weight> random_weights(std::size_t count) {
  std::vector<curve::Weight> weights(count);
  fill(weights.data(), count * sizeof(curve::Weight));
  for (curve::Weight& weight : weights) {
    while (weight[0] == 0) fill(weight.data(), sizeof weight);
  }
  return weights;
}

}  // namespace pairgate::schemes
