#include <fstream>
#include <iterator>
#include <set>

#include "kernels/cpu.hpp"
#include "pairgate/bls.hpp"
#include "support/catch.hpp"

namespace pairgate::test {

using kernels::Kernel;

TEST_CASE("with nothing forced, the fastest kernel is chosen") {
  for (const Kernel fastest : {Kernel::portable, Kernel::adx, Kernel::ifma}) {
    CHECK(kernels::choose("", fastest) == fastest);
  }
}

TEST_CASE("a slower kernel can be forced") {
  CHECK(kernels::choose("portable", Kernel::ifma) == Kernel::portable);
  CHECK(kernels::choose("adx", Kernel::ifma) == Kernel::adx);
  CHECK(kernels::choose("adx", Kernel::adx) == Kernel::adx);
}

TEST_CASE("a kernel that the CPU lacks is an error, and never runs") {
  CHECK_THROWS_WITH(kernels::choose("ifma", Kernel::adx),
                    "PAIRGATE_KERNEL asks for ifma, which this CPU cannot run; its fastest kernel "
                    "is adx");
  CHECK_THROWS_AS(kernels::choose("adx", Kernel::portable), std::runtime_error);
  CHECK_THROWS_AS(kernels::choose("fastest", Kernel::ifma), std::runtime_error);
}

TEST_CASE("dispatch reaches the chosen kernel") {
  CHECK(kernel_name() == kernels::name_of(kernels::chosen()));
}

#ifdef PAIRGATE_X86_64
TEST_CASE("the CPU's features are the ones that the system reports") {
  std::ifstream file("/proc/cpuinfo");
  const std::set<std::string> words(std::istream_iterator<std::string>(file), {});
  if (words.empty()) {
    WARN("skipped: there is no /proc/cpuinfo");
    return;
  }
  const Kernel fastest = kernels::fastest_supported();
  CHECK((fastest >= Kernel::adx) == (words.contains("adx") && words.contains("bmi2")));
  CHECK((fastest == Kernel::ifma) == words.contains("avx512ifma"));
}
#else
TEST_CASE("other CPUs get the portable kernel") { CHECK(kernel_name() == "portable"); }
#endif

}  // namespace pairgate::test
