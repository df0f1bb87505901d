// Compiled once for each curve: see cmake/engines.cmake.
#include "kernels/portable.hpp"

#include PAIRGATE_CURVE_FILE
#include "engines/kernel_engine.hpp"

namespace pairgate::engines {

template <class Params>
const EngineOn<Params>& portable_engine() {
  return kernel_engine<kernels::Portable<Params>>("portable");
}

template const EngineOn<curve::PAIRGATE_CURVE>& portable_engine();

}  // namespace pairgate::engines
