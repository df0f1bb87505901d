#include "core/support/engines.hpp"
#include "engines/served.hpp"
#include "engines/vector_engine.hpp"
#include "test_kernels/plain_vector.hpp"

namespace pairgate::test {

template <class Params>
const engines::EngineOn<Params>& plain_lanes_engine() {
  return engines::lanes_engine<Params, kernels::PlainVector>("plain lanes",
                                                             plain_residues_engine<Params>());
}

template <class Params>
const engines::EngineOn<Params>& plain_residues_engine() {
  return engines::single_engine<Params, kernels::PlainVector>("plain residues",
                                                              engines::portable_engine<Params>());
}

#define PAIRGATE_INSTANTIATE(Params)                              \
  template const engines::EngineOn<Params>& plain_lanes_engine(); \
  template const engines::EngineOn<Params>& plain_residues_engine();
PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_INSTANTIATE)

}  // namespace pairgate::test
