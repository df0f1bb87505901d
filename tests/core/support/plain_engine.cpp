#include "core/support/engines.hpp"
#include "kernels/lanes.hpp"
#include "kernels/plain_vector.hpp"
#include "kernels/residues.hpp"
#include "schemes/engines/kernel_engine.hpp"

namespace pairgate::test {

const schemes::Engine& plain_lanes_engine() {
  return schemes::kernel_engine<kernels::Lanes<schemes::Curve, kernels::PlainVector>>(
      "plain lanes", &plain_residues_engine());
}

const schemes::Engine& plain_residues_engine() {
  return schemes::kernel_engine<kernels::Residues<schemes::Curve, kernels::PlainVector>>(
      "plain residues", &schemes::portable_engine());
}

}  // namespace pairgate::test
