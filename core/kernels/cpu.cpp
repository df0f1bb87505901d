#include "kernels/cpu.hpp"

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

#ifdef PAIRGATE_X86_64
#include <cpuid.h>
#endif

namespace pairgate::kernels {
namespace {

constexpr std::array<std::string_view, 3> names = {"portable", "adx", "ifma"};

}  // namespace

std::string_view name_of(Kernel kernel) { return names.at(static_cast<std::size_t>(kernel)); }

Kernel fastest_supported() {
#ifdef PAIRGATE_X86_64
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  constexpr unsigned needed = bit_BMI2 | bit_ADX;
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0 || (ebx & needed) != needed) {
    return Kernel::portable;
  }
  // Unlike CPUID alone, these also ask whether the system saves the AVX-512 registers.
  __builtin_cpu_init();
  const bool has_ifma = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
  return has_ifma ? Kernel::ifma : Kernel::adx;
#else
  return Kernel::portable;
#endif
}

Kernel choose(std::string_view forced, Kernel fastest) {
  if (forced.empty()) return fastest;
  for (const Kernel kernel : {Kernel::portable, Kernel::adx, Kernel::ifma}) {
    if (forced != name_of(kernel)) continue;
    if (kernel <= fastest) return kernel;
    throw std::runtime_error("PAIRGATE_KERNEL asks for " + std::string(forced) +
                             ", which this CPU cannot run; its fastest kernel is " +
                             std::string(name_of(fastest)));
  }
  throw std::runtime_error("PAIRGATE_KERNEL must be portable, adx or ifma, or not set");
}

Kernel chosen() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): Pairgate never changes the environment.
  const char* forced = std::getenv("PAIRGATE_KERNEL");
  return choose(forced ? forced : "", fastest_supported());
}

}  // namespace pairgate::kernels
