// The lab against PARI/GP, and the fast core's variants against its default path.
// docs/internals/pairings.md gives the method.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <iostream>
#include <numeric>
#include <thread>

#include "benchmarks/race.hpp"
#include "core/lab/gp_text.hpp"
#include "core/support/curves.hpp"
#include "lab/catalogue.hpp"
#include "lab/exponentiation.hpp"
#include "lab/pairing.hpp"
#include "lab/sampling.hpp"
#include "support/gp.hpp"
#include "variants/variants.hpp"

namespace pairgate::bench {
namespace {

using pairing::Executor;
using test::Variants;
using Task = std::function<void(std::size_t)>;

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// Each round times all in turn. Gives the first's median, and then its median ratio to each other.
std::vector<double> speed_ups(const std::vector<Timed>& all, std::size_t rounds) {
  std::vector<std::vector<double>> samples(all.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    double first = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i]();  // warms the caches
      const double seconds = all[i]();
      if (i == 0) first = seconds;
      samples[i].push_back(i == 0 ? seconds : first / seconds);
    }
  }
  std::vector<double> medians(all.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

void race_pari(std::size_t rounds) {
  const lab::Curve curve = lab::curve_named("bn254-nogami");
  lab::Sampler sampler(curve, 1);
  const lab::Point p = sampler.in_g1();
  const lab::Point q = sampler.in_g2();
  const lab::FinalExponentiation raise(curve);
  const lab::Pairing tate(curve, lab::Kind::tate);
  const lab::Pairing optimal(curve, lab::Kind::optimal_ate);
  const lab::Integer constant = raise(tate.miller_value(p, q)).coefficients()[0];
  const Timed pari = [&] {
    const std::string script =
        test::gp_setting(curve, p, q) +
        "start = getabstime(); for (i = 1, 5, v = elltatepairing(E, P, Q, r)^N); "
        "time = getabstime(); print(time - start, \" \", polcoef(v.pol, 0))";
    const std::string reply = test::run_gp(script);
    if (!reply.ends_with(' ' + constant.get_str() + '\n'))
      throw std::runtime_error("another value");
    return std::stod(reply) / 5e3;
  };
  const auto ours = [&](const lab::Pairing& pairing) -> Timed {
    return [&] { return cpu_seconds_of([&] { raise(pairing.miller_value(p, q)); }); };
  };
  const std::vector<double> result = speed_ups({pari, ours(tate), ours(optimal)}, rounds);
  std::printf("On bn254-nogami, PARI/GP's reduced Tate pairing takes %.1f ms\n", result[0] * 1e3);
  std::printf("the lab's reduced Tate   %5.2f times as fast  target 1: %s\n", result[1],
              result[1] > 1 ? "met" : "MISSED");
  std::printf("the lab's optimal ate    %5.2f times as fast  target 5: %s\n", result[2],
              result[2] >= 5 ? "met" : "MISSED");
}

// A second thread that spins while it waits, as OpenMP's do.
class Partner {
 public:
  void run(const Task& task) {
    task_ = &task;
    task(0);
    while (task_ != nullptr) continue;
  }

 private:
  std::atomic<const Task*> task_ = nullptr;
  std::jthread thread_{[this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Task* task = task_;
      if (task == nullptr) continue;
      (*task)(1);
      task_ = nullptr;
    }
  }};
};

// Measured on one thread or two. For more, the tasks run in turn, and only the longest counts.
double time_on(std::size_t threads, const std::function<void(const Executor&)>& work) {
  if (threads == 2) {
    Partner partner;
    const Executor executor{2, [&](const Task& task) { partner.run(task); }};
    work(executor);  // by when the partner is running
    return wall_seconds_of([&] { work(executor); });
  }
  std::vector<double> times(threads);
  const Executor in_turn{threads, [&](const Task& task) {
                           for (std::size_t i = 0; i < threads; ++i)
                             times[i] = wall_seconds_of([&] { task(i); });
                         }};
  const double whole = wall_seconds_of([&] { work(in_turn); });
  return whole - std::accumulate(times.begin(), times.end(), 0.0) +
         *std::max_element(times.begin(), times.end());
}

void start_row(const Variants& variants, std::string_view what) {
  std::printf("%-14s %-9s %-20s", std::string(variants.curve).c_str(),
              std::string(variants.kernel).c_str(), std::string(what).c_str());
}

void end_row(const std::vector<double>& result) {
  std::printf(" %8.0f", result[0] * 1e6);
  for (std::size_t i = 1; i < result.size(); ++i) std::printf(" %6.2f", result[i]);
  std::printf("\n");
}

void time_pairings(const Variants& variants, std::size_t rounds) {
  const engines::AnyCurve& curve = *test::curve_named(variants.curve).at(0);
  const engines::G1Point p = curve.g1.generator();
  const engines::G2Point q = curve.g2.generator();
  const auto timed = [&](const Variants::Pairing& variant, std::size_t threads) -> Timed {
    return [&, threads] {
      return time_on(threads, [&](const Executor& executor) { variant.pair(p, q, executor); });
    };
  };
  for (std::size_t i = 1; i < variants.pairings.size(); ++i) {
    const Variants::Pairing& variant = variants.pairings[i];
    std::vector all{timed(variants.pairings[0], 1), timed(variant, 1)};
    for (std::size_t threads = 2; variant.uses_threads && threads <= 8; threads *= 2)
      all.push_back(timed(variant, threads));
    start_row(variants, variant.name);
    end_row(speed_ups(all, 3 * rounds));
  }
}

void time_loops(const Variants& variants, std::size_t rounds) {
  if (variants.miller_loop == nullptr) return;
  std::vector<double> row;
  for (const std::size_t pairs : {1, 4, 8, 14, 40}) {
    const auto timed = [&](bool is_affine) -> Timed {
      return [=] { return wall_seconds_of([&] { variants.miller_loop(pairs, is_affine); }); };
    };
    const std::vector<double> result = speed_ups({timed(false), timed(true)}, rounds);
    row.insert(row.end(), result.begin() + (row.empty() ? 0 : 1), result.end());
  }
  start_row(variants, "affine");
  end_row(row);
}

void time_models(const Variants& variants, std::size_t rounds) {
  const engines::AnyCurve& curve = *test::curve_named(variants.curve).at(0);
  const engines::Scalar scalar = curve.scalars.random();
  const auto time_in = [&](const char* name, const auto& base, const auto& models) {
    Timed usual;
    for (const auto& model : models) {
      const Timed timed = [&] { return wall_seconds_of([&] { model.multiply(base, scalar); }); };
      if (model.name == "Weierstrass") {
        usual = timed;
        continue;
      }
      start_row(variants, name + std::string(model.name));
      end_row(speed_ups({usual, timed}, 5 * rounds));
    }
  };
  time_in("G1, ", curve.g1.generator(), variants.g1_models);
  time_in("G2, ", curve.g2.generator(), variants.g2_models);
}

void run_all(std::size_t rounds) {
  race_pari(rounds);
  const auto table = [&](const char* title, void (*rows)(const Variants&, std::size_t)) {
    std::printf("\n%s\n", title);
    for (const Variants& variants : test::all_variants()) rows(variants, rounds);
  };
  table(
      "One pairing: the default's µs, and speed-ups on 1 and 2 threads, and ESTIMATES for 4 and 8",
      time_pairings);
  table("A Miller loop: the default's µs on one pair, and speed-ups on 1, 4, 8, 14 and 40",
        time_loops);
  table("A secret multiplication, or eight in lanes: the default's µs, and the speed-up",
        time_models);
}

}  // namespace
}  // namespace pairgate::bench

int main(int argc, char** argv) try {
  pairgate::bench::run_all(argc > 1 ? std::clamp(std::stoi(argv[1]), 1, 100) : 7);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench_pairings: " << error.what() << '\n';
  return 2;
}
