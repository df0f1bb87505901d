// The engines on a vector type V.
#pragma once

#include "engines/kernel_engine.hpp"
#include "kernels/lanes.hpp"
#include "kernels/residues.hpp"

namespace pairgate::engines {

// For single items.
template <class Params, class V>
const EngineOn<Params>& single_engine(std::string_view name, const EngineOn<Params>& scalar) {
  if constexpr (kernels::fits_residues<Params>) {
    return kernel_engine<kernels::Residues<Params, V>>(name, &scalar);
  } else {
    return scalar;  // NOLINT(bugprone-return-const-ref-from-parameter): engines are static
  }
}

template <class Params, class V>
const EngineOn<Params>& lanes_engine(std::string_view name, const EngineOn<Params>& single) {
  return kernel_engine<kernels::Lanes<Params, V>>(name, &single);
}

}  // namespace pairgate::engines
