// Compiled once for each served curve, for AVX-512. So nothing here may run before the CPU is
// checked: no globals with constructors. The entry point is the only symbol that others can reach.
#include PAIRGATE_CURVE_FILE
#include "engines/vector_engine.hpp"
#include "kernels/ifma_vector.hpp"

namespace pairgate::engines {

template <>
const EngineOn<curve::PAIRGATE_CURVE>& ifma_engine() {
  using Params = curve::PAIRGATE_CURVE;
  return lanes_engine<Params, kernels::IfmaVector>(
      "ifma", single_engine<Params, kernels::IfmaVector>("ifma", adx_engine<Params>()));
}

}  // namespace pairgate::engines
