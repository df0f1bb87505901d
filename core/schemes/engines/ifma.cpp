// Compiled for AVX-512, so nothing here may run before the CPU is checked: no globals with
// constructors. The entry point is the only symbol that other files can reach.
#include "kernels/ifma_vector.hpp"
#include "kernels/lanes.hpp"
#include "kernels/residues.hpp"
#include "schemes/engines/kernel_engine.hpp"

namespace pairgate::schemes {

const Engine* pairgate_ifma_engine() {
  using kernels::IfmaVector;
  const Engine& single = kernel_engine<kernels::Residues<Curve, IfmaVector>>("ifma", &adx_engine());
  return &kernel_engine<kernels::Lanes<Curve, IfmaVector>>("ifma", &single);
}

}  // namespace pairgate::schemes
