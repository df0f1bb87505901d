// Compiled once for each curve: see cmake/engines.cmake.
#include "kernels/adx.hpp"

#include PAIRGATE_CURVE_FILE
#include "engines/kernel_engine.hpp"

namespace pairgate::engines {

template <class Params>
const EngineOn<Params>& adx_engine() {
  return kernel_engine<kernels::Adx<Params>>("adx");
}

template const EngineOn<curve::PAIRGATE_CURVE>& adx_engine();

}  // namespace pairgate::engines
