#include "core/support/engines.hpp"

namespace pairgate::test {

std::vector<const bls12_381::Engine*> all_engines() {
  std::vector all{&engines::portable_engine()};
#ifdef PAIRGATE_PLAIN_ENGINES
  all.insert(all.end(), {&plain_lanes_engine(), &plain_residues_engine()});
#endif
#ifdef PAIRGATE_X86_64
  const kernels::Kernel fastest = kernels::fastest_supported();
  if (fastest >= kernels::Kernel::adx) all.push_back(&engines::adx_engine());
  if (fastest >= kernels::Kernel::ifma) all.push_back(&engines::ifma_engine());
#endif
  return all;
}

}  // namespace pairgate::test
