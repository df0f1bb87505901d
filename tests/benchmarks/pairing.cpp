#include "pairing.hpp"

#include <array>
#include <stdexcept>

#include "kernels/cpu.hpp"
#include "race.hpp"
#include "schemes/engine.hpp"

namespace pairgate::bench {
namespace {

const schemes::Engine& scalar_engine() {
#ifdef PAIRGATE_X86_64
  if (kernels::fastest_supported() >= kernels::Kernel::adx) return schemes::adx_engine();
#endif
  return schemes::portable_engine();
}

}  // namespace

std::string_view pairing_kernel() { return scalar_engine().kernel; }

double time_pairings(std::size_t count) {
  using schemes::G1;
  using schemes::G2;
  const auto& engine = scalar_engine().pairing;
  const std::array pair{schemes::Pair{curve::Point<G1>::from(G1::generator()),
                                      curve::Point<G2>::from(G2::generator())}};
  const std::array ends{pair.size()};
  const double seconds = cpu_seconds_of([&] {
    for (std::size_t i = 0; i < count; ++i) {
      if (engine.products(pair, ends).at(0).is_one().holds_vartime())
        throw std::runtime_error("the pairing is degenerate");
    }
  });
  return seconds / static_cast<double>(count);
}

}  // namespace pairgate::bench
