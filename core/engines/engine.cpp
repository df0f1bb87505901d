#include "engines/engine.hpp"

#include "engines/served.hpp"
#include "kernels/cpu.hpp"

namespace pairgate::engines {

template <class Params>
const EngineOn<Params>& engine() {
  [[maybe_unused]] static const kernels::Kernel kernel = kernels::chosen();
#ifdef PAIRGATE_X86_64
  if (kernel == kernels::Kernel::ifma) return ifma_engine<Params>();
  if (kernel == kernels::Kernel::adx) return adx_engine<Params>();
#endif
  return portable_engine<Params>();
}

#define PAIRGATE_INSTANTIATE(Params) template const EngineOn<Params>& engine();
PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_INSTANTIATE)

}  // namespace pairgate::engines
