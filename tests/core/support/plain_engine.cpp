#include "bls/engines/vector_engine.hpp"
#include "bls/served.hpp"
#include "core/support/engines.hpp"
#include "kernels/plain_vector.hpp"

namespace pairgate::test {

template <class Params>
const schemes::EngineOn<Params>& plain_lanes_engine() {
  return schemes::lanes_engine<Params, kernels::PlainVector>("plain lanes",
                                                             plain_residues_engine<Params>());
}

template <class Params>
const schemes::EngineOn<Params>& plain_residues_engine() {
  return schemes::single_engine<Params, kernels::PlainVector>("plain residues",
                                                              schemes::portable_engine<Params>());
}

#define PAIRGATE_INSTANTIATE(Params)                              \
  template const schemes::EngineOn<Params>& plain_lanes_engine(); \
  template const schemes::EngineOn<Params>& plain_residues_engine();
PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_INSTANTIATE)

}  // namespace pairgate::test
