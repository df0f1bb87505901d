#include "stages.hpp"

#include <cstdio>
#include <numeric>

#include "bls/weights.hpp"
#include "core/support/engines.hpp"
#include "race.hpp"
#include "test_kernels/plain_vector.hpp"
#include "workload.hpp"

namespace pairgate::bench {
namespace {

using bls12_381::Engine;

// The best of several tries, since the limit is also a best case.
template <class Work>
double least_seconds(Work work) {
  double least = wall_seconds_of(work);
  for (int i = 0; i < 20; ++i) least = std::min(least, wall_seconds_of(work));
  return least;
}

// Sixteen independent chains hide the instruction's latency.
double seconds_for_an_instruction() {
  constexpr std::size_t loops = 100'000;
  constexpr std::size_t chains = 16;
  const double seconds = least_seconds([] {
#ifdef PAIRGATE_X86_64
    for (std::size_t i = 0; i < loops; ++i) {
      // This file is not compiled for AVX-512, so nothing else lives in these registers.
      asm volatile(R"(.irp r, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
                        vpmadd52luq %zmm0, %zmm1, %zmm\r
                      .endr)");
    }
#endif
  });
  return seconds / (loops * chains);
}

// The plain-array form runs the same formulas, and counts their multiplications.
void print_stage(const char* name, std::size_t items,
                 const std::function<void(const Engine&)>& work) {
  work(test::plain_lanes_engine());  // makes its constants
  const std::size_t before = kernels::PlainVector::multiplications;
  work(test::plain_lanes_engine());
  const auto count = static_cast<double>(items);
  const double instructions =
      static_cast<double>(kernels::PlainVector::multiplications - before) / count;
  const double limit = instructions * seconds_for_an_instruction();
  const double seconds = least_seconds([&] { work(engines::engine()); }) / count;
  std::printf("%-35s %8.0f %8.1f %8.1f %7.0f%%\n", name, instructions, limit * 1e6, seconds * 1e6,
              100 * limit / seconds);
  std::fflush(stdout);
}

void print_pairing_stages(const char* loops, const char* powers, std::size_t count) {
  const std::vector pairs(
      count, bls12_381::Pair{curve::Point<bls12_381::G1>::from(bls12_381::G1::generator()),
                             curve::Point<bls12_381::G2>::from(bls12_381::G2::generator())});
  std::vector<std::size_t> ends(count);
  std::iota(ends.begin(), ends.end(), 1);
  const auto values = engines::engine().pairing.miller_products(pairs, ends);
  print_stage(loops, count, [&](const Engine& on) { on.pairing.miller_products(pairs, ends); });
  print_stage(powers, count, [&](const Engine& on) { on.pairing.finish(values); });
}

}  // namespace

void run_stages() {
  if (kernel_name() != "ifma") {
    std::puts("\nThe ifma kernel is not in use, so its stages are unmeasured.");
    return;
  }
  const Workload workload = fresh_signatures(new_keys(Suite::g1_basic, 1));
  std::vector<ByteView> signatures;
  std::vector<hash::Message> messages;
  for (const VerifyItem& item : workload.items) {
    signatures.emplace_back(item.signature);
    messages.push_back({suite_id(Suite::g1_basic), {}, item.signature});
  }
  const auto& group = engines::engine().g1;
  const auto points = group.clear_cofactor(group.hash_uncleared(messages));
  const auto weights = bls::random_weights(batch_size);
  const bls12_381::Scalar scalar{1, 2, 3, 4};

  std::printf("\nOne IFMA instruction takes %.2f ns. Microseconds for each item:\n",
              seconds_for_an_instruction() * 1e9);
  std::printf("%-35s %8s %8s %8s %8s\n", "Stage", "IFMAs", "limit", "time", "share");
  print_stage("decompress and check in G1", batch_size,
              [&](const Engine& on) { on.g1.decode_many_vartime(signatures, weights); });
  print_stage("hash to G1", batch_size, [&](const Engine& on) { on.g1.hash_uncleared(messages); });
  print_stage("one MSM in G1", batch_size, [&](const Engine& on) {
    on.g1.weighted_sums_vartime(points, weights, std::array{batch_size});
  });
  print_stage("secret multiplication in G1", 64,
              [&](const Engine& on) { on.g1.multiply(std::span(points).first(64), {&scalar, 1}); });
  print_pairing_stages("Miller loop, in lanes", "final exponentiation, in lanes", 8);
  print_pairing_stages("Miller loop, alone", "final exponentiation, alone", 1);
}

}  // namespace pairgate::bench
