#include "curves.hpp"

#include <cstdio>

#include "core/support/curves.hpp"
#include "curve/library/bn254_nogami.hpp"
#include "in_process.hpp"
#include "peers/blst_peer.hpp"
#include "report.hpp"
#include "test_kernels/pairing_counts.hpp"

// The analyser loses track of a std::function inside an aggregate.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
namespace pairgate::bench {
namespace {

using engines::AnyCurve;

constexpr std::size_t products_in_round = 400;

// A check is a product of two pairings that comes to 1. Both sides start from decoded points.
double time_products(const AnyCurve& curve, bool are_checks, std::size_t step) {
  engines::Pairings pairings;
  for (std::size_t i = 0; i < step; ++i) {
    pairings.add(curve.g1.generator(), curve.g2.generator());
    if (are_checks) pairings.add(curve.g1.negate(curve.g1.generator()), curve.g2.generator());
    pairings.end_product();
  }
  const double seconds = cpu_seconds_of([&] {
    for (std::size_t done = 0; done < products_in_round; done += step) {
      for (const engines::GtElement& value : curve.products(pairings)) {
        if (curve.gt.is_identity(value) != are_checks) throw std::runtime_error("a wrong pairing");
      }
    }
  });
  return seconds / products_in_round;
}

// The rival is the fastest of the peers in each round.
void add_race(std::vector<Race>& races, const std::string& name, bool are_checks,
              const std::vector<test::BlstPeer*>& peers, const Target& target) {
  const auto rival = [=] {
    double least = 1;
    for (test::BlstPeer* peer : peers) {
      const std::string reply = peer->ask("bn", name, are_checks ? "checks" : "pairings",
                                          std::to_string(products_in_round));
      least = std::min(least, seconds_each(reply, products_in_round));
    }
    return least;
  };
  const test::Kernels all = test::curve_named(name);
  const AnyCurve* chosen = all.at(0);
  for (const AnyCurve* curve : all) {
    const std::string_view kernel = curve->gt.kernel();
    if (kernel == target.kernel || (kernel == "adx" && target.kernel == "ifma")) chosen = curve;
  }
  const auto ours = [=] {
    return time_products(*chosen, are_checks, are_checks ? products_in_round : 1);
  };
  races.push_back({name + (are_checks ? ", many checks" : ", one pairing"),
                   std::string(chosen->gt.kernel()), [=] { return Round{ours, rival}; }, target});
}

Race larger_curve_race() {
  const auto prepare = [] {
    const auto timed = [](Suite suite) {
      return [workload = fresh_signatures(new_keys(suite, 1))] {
        return time_batches(workload, batch_size);
      };
    };
    return Round{timed(Suite::bls24_509_g1_basic), timed(Suite::g1_basic)};
  };
  const std::string kernel(kernel_name());
  return {"bls24-509, one key, 1,024", kernel, prepare, {4, kernel, true}};
}

// All on one kernel, one operation at a time, so that only the curves differ.
void print_curve(const AnyCurve& curve, std::size_t rounds) {
  const engines::Scalar scalar = curve.scalars.random();
  const auto least = [&](const auto& work) {
    double seconds = 1;
    for (std::size_t i = 0; i < 3 * rounds; ++i) seconds = std::min(seconds, wall_seconds_of(work));
    return seconds * 1e6;
  };
  const auto power = [&](const auto& group) {
    const auto base = group.generator();
    return least([&] { group.times(base, scalar); });
  };
  std::printf("%-16s %-8s %8.0f %8.0f %8.0f %8.0f\n", std::string(curve.name).c_str(),
              std::string(curve.gt.kernel()).c_str(),
              least([&] { curve.pair(curve.g1.generator(), curve.g2.generator()); }),
              power(curve.g1), power(curve.g2), power(curve.gt));
}

template <bool FewestProducts>
void print_counts(const char* formulas) {
  const kernels::Counts counts = test::pairing_counts<curve::Bn254Nogami, FewestProducts>();
  std::printf("%-35s %8zu %10zu\n", formulas, counts.products, counts.reductions);
}

}  // namespace

void run_curves(std::size_t rounds) {
  test::BlstPeer mcl("mcl-peer");
  test::BlstPeer mcl_nogami("mcl-peer");
  test::BlstPeer gnark("gnark-peer");
  std::vector<Race> races;
  add_race(races, "alt-bn128", false, {&mcl, &gnark}, {1.5, "ifma"});
  add_race(races, "alt-bn128", false, {&mcl, &gnark}, {0.9, "adx"});
  add_race(races, "alt-bn128", true, {&mcl, &gnark}, {3, "ifma"});
  if (!test::curve_named("bn254-nogami").empty())
    add_race(races, "bn254-nogami", false, {&mcl_nogami}, {0.9, "adx"});
  print_rates("Against mcl or gnark-crypto", "Pairgate", "peer", races, run(races, rounds));

  const std::vector cost{larger_curve_race()};
  print_costs("Cost against bls12-381", "ours", "bls12-381", cost, run(cost, rounds));

  std::printf("\n%-16s %-8s %8s %8s %8s %8s\n", "Least µs for", "kernel", "pairing", "G1", "G2",
              "GT");
  for (const char* kernel : {"portable", "adx", "ifma"}) {
    for (const test::Kernels& all : test::all_curves()) {
      for (const AnyCurve* curve : all) {
        if (curve->gt.kernel() == kernel) print_curve(*curve, rounds);
      }
    }
  }

  std::printf("\n%-35s %8s %10s\n", "A pairing on bn254-nogami", "products", "reductions");
  print_counts<true>("with the paper's formulas");
  print_counts<false>("with the usual ones");
  std::printf("%-35s %8d %10d\n", "as Aranha et al. count it", 10'113, 4'960);
}

}  // namespace pairgate::bench
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
