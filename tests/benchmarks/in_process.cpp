#include "in_process.hpp"

#include <future>
#include <numeric>
#include <stdexcept>

#include "bls/verifier.hpp"
#include "kernels/cpu.hpp"
#include "race.hpp"

namespace pairgate::bench {

const bls12_381::Engine* spare_adx_engine() {
#ifdef PAIRGATE_X86_64
  if (kernels::chosen() == kernels::Kernel::ifma) return &engines::adx_engine();
#endif
  return nullptr;
}

double time_pairings(const bls12_381::Engine& engine, std::size_t count, std::size_t step) {
  using bls12_381::G1;
  using bls12_381::G2;
  const std::vector pairs(step, bls12_381::Pair{curve::Point<G1>::from(G1::generator()),
                                                curve::Point<G2>::from(G2::generator())});
  std::vector<std::size_t> ends(step);
  std::iota(ends.begin(), ends.end(), 1);
  const double seconds = cpu_seconds_of([&] {
    for (std::size_t done = 0; done < count; done += step) {
      for (const bls12_381::Gt& value : engine.pairing.products(pairs, ends)) {
        if (value.is_one().holds_vartime()) throw std::runtime_error("the pairing is degenerate");
      }
    }
  });
  return seconds / static_cast<double>(count);
}

double time_singles(const bls12_381::Engine& engine, const Workload& workload) {
  std::vector<Verdict> verdicts;
  const double seconds = cpu_seconds_of([&] {
    verdicts = in_steps(workload.items, 1,
                        [&](auto item) { return bls::EngineVerifier(engine).verify(item); });
  });
  workload.check(verdicts);
  return seconds / static_cast<double>(verdicts.size());
}

double time_batches(const Workload& workload, std::size_t step) {
  const bls::Verifier verifier;
  std::vector<Verdict> verdicts;
  const double seconds = cpu_seconds_of([&] {
    verdicts =
        in_steps(workload.items, step, [&](auto batch) { return verifier.verify_batch(batch); });
  });
  workload.check(verdicts);
  return seconds / static_cast<double>(verdicts.size());
}

double time_threads(const Workload& workload, std::size_t threads) {
  constexpr std::size_t repeats = 16;
  const bls::Verifier verifier;
  const auto work = [&] {
    for (std::size_t i = 0; i < repeats; ++i) workload.check(verifier.verify_batch(workload.items));
  };
  const double seconds = wall_seconds_of([&] {
    std::vector<std::future<void>> running(threads);
    for (auto& each : running) each = std::async(std::launch::async, work);
    for (auto& each : running) each.get();
  });
  return seconds / static_cast<double>(threads * repeats * workload.items.size());
}

}  // namespace pairgate::bench
