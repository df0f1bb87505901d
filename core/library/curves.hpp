// The curves that are not served, and their engines.
#pragma once

#include "curve/library/bls12_635.hpp"
#include "curve/library/bls12_638.hpp"
#include "curve/library/bls24_477.hpp"
#include "curve/library/bls24_629.hpp"
#include "curve/library/bn254_nogami.hpp"
#include "curve/library/bn256_devegili.hpp"
#include "curve/library/bn638.hpp"
#include "curve/library/kss18_508.hpp"
#include "curve/library/kss18_508_bos.hpp"
#include "engines/engine.hpp"
#include "kernels/cpu.hpp"

// clang-format off
#define PAIRGATE_FOR_LIBRARY_CURVES(EACH) \
  EACH(pairgate::curve::Bn254Nogami) EACH(pairgate::curve::Bn256Devegili) \
  EACH(pairgate::curve::Bn638) EACH(pairgate::curve::Bls12_638) \
  EACH(pairgate::curve::Kss18_508) EACH(pairgate::curve::Bls24_477) \
  EACH(pairgate::curve::Bls12_635) EACH(pairgate::curve::Kss18_508Bos) \
  EACH(pairgate::curve::Bls24_629)
// clang-format on

namespace pairgate::engines {

template <class Params>
const EngineOn<Params>& library_engine() {
  [[maybe_unused]] static const kernels::Kernel kernel = kernels::chosen();
#ifdef PAIRGATE_X86_64
  // Above that, the limbs of a product outnumber the registers.
  if constexpr (kernels::Modulus<Params>::n <= 8) {
    if (kernel >= kernels::Kernel::adx) return adx_engine<Params>();
  }
#endif
  return portable_engine<Params>();
}

}  // namespace pairgate::engines
