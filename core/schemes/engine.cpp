#include "schemes/engine.hpp"

#include "kernels/cpu.hpp"

namespace pairgate::schemes {
namespace {

const Engine& engine_of([[maybe_unused]] kernels::Kernel kernel) {
#ifdef PAIRGATE_X86_64
  if (kernel == kernels::Kernel::ifma) return *pairgate_ifma_engine();
  if (kernel == kernels::Kernel::adx) return adx_engine();
#endif
  return portable_engine();
}

}  // namespace

const Engine& engine() {
  static const Engine& chosen = engine_of(kernels::chosen());
  return chosen;
}

}  // namespace pairgate::schemes
