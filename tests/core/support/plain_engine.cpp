#include "core/support/engines.hpp"
#include "kernels/lanes.hpp"
#include "kernels/plain_vector.hpp"
#include "schemes/engines/kernel_engine.hpp"

namespace pairgate::test {

const schemes::Engine& plain_lanes_engine() {
  return schemes::kernel_engine<kernels::Lanes<schemes::Curve, kernels::PlainVector>>(
      "plain lanes", &schemes::portable_engine());
}

}  // namespace pairgate::test
