#include "bls/weights.hpp"

#include "openssl/random.hpp"

namespace pairgate::bls {
namespace {

void fill(std::span<curve::Weight> weights) {
  openssl::fill_random({reinterpret_cast<std::uint8_t*>(weights.data()), weights.size_bytes()});
}

}  // namespace

std::vector<curve::Weight> random_weights(std::size_t count) {
  std::vector<curve::Weight> weights(count);
  fill(weights);
  for (curve::Weight& weight : weights) {
    while (weight[0] == 0) fill({&weight, 1});
  }
  return weights;
}

}  // namespace pairgate::bls
