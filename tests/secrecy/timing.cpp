// timing [MEASUREMENTS]: a statistical test of the kernel that this CPU really runs. Reparaz,
// Balasch and Verbauwhede, "Dude, is my code constant time?" (2017).
//
// Each operation is timed on one extreme secret and on random ones, in a random order. Welch's t
// then says whether the two sets of times differ.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <random>

#include "bls/weights.hpp"
#include "support/default_curve.hpp"

namespace pairgate::test {
namespace {

using bls12_381::G1;
using bls12_381::G2;
using bls12_381::Scalar;
using engines::engine;

constexpr double leaking_t = 4.5;
constexpr std::size_t default_measurements = 20'000;
constexpr std::size_t lanes = 8;

struct Sample {
  bool is_fixed;
  double nanoseconds;
};

// Takes a secret, prepares off the clock, and returns what is to be timed.
using Operation = std::function<std::function<void()>(const Scalar&)>;

// Of the samples that took at most `limit`.
double welch_t(const std::vector<Sample>& samples, double limit) {
  std::array<double, 2> count{};
  std::array<double, 2> mean{};
  std::array<double, 2> squares{};
  for (const auto& [is_fixed, time] : samples) {
    if (time > limit) continue;
    const std::size_t set = is_fixed ? 1 : 0;
    const double step = time - mean[set];
    mean[set] += step / ++count[set];
    squares[set] += step * (time - mean[set]);
  }
  if (count[0] < 2 || count[1] < 2) return 0;
  const auto variance = [&](std::size_t set) {
    return squares[set] / (count[set] - 1) / count[set];
  };
  return std::abs(mean[0] - mean[1]) / std::sqrt(variance(0) + variance(1));
}

// Interruptions only add time, so the fastest samples are also tested alone.
double largest_t(const Operation& operation, std::size_t measurements) {
  std::vector<Sample> samples(measurements);
  for (Sample& sample : samples) {
    const auto draws = bls::random_weights(5);
    sample.is_fixed = draws[4][0] % 2 == 0;
    Scalar secret{draws[0][0], draws[1][0], draws[2][0], draws[3][0] / 4};
    kernels::assign_limbs_if(sample.is_fixed ? 1 : 0, secret, Scalar{1});
    const std::function<void()> work = operation(secret);
    const auto start = std::chrono::steady_clock::now();
    work();
    sample.nanoseconds =
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(samples.begin(), samples.end(),
            [](const Sample& a, const Sample& b) { return a.nanoseconds < b.nanoseconds; });
  double largest = 0;
  for (const std::size_t percent : {50, 90, 100}) {
    const double limit = samples[(measurements - 1) * percent / 100].nanoseconds;
    largest = std::max(largest, welch_t(samples, limit));
  }
  return largest;
}

template <class G>
curve::Point<G> generator() {
  return curve::Point<G>::from(G::generator());
}

template <class G>
Operation multiplication(std::size_t count) {
  return [points = std::vector(count, generator<G>())](const Scalar& secret) {
    return [&points, secret] {
      const auto& group = engine().group<G>();
      group.encode(group.multiply(points, {&secret, 1}), curve::Form::compressed);
    };
  };
}

bls12_381::Gt paired(const curve::Point<G1>& p) {
  const bls12_381::Pair pair{p, generator<G2>()};
  return engine().pairing.products({&pair, 1}, std::array<std::size_t, 1>{1})[0];
}

std::function<void()> pairing_of_secret(const Scalar& secret) {
  return
      [key = engine().g1.multiply(std::array{generator<G1>()}, {&secret, 1})[0]] { paired(key); };
}

std::function<void()> power_in_gt(const Scalar& secret) {
  static const bls12_381::Gt base = paired(generator<G1>());
  return [secret] { engine().pairing.power({&base, 1}, {&secret, 1}); };
}

// One more small multiplication for a secret that is not 1.
std::function<void()> planted_leak(const Scalar& secret) {
  return [secret] {
    const std::array point{generator<G1>()};
    engine().g1.multiply(point, {&secret, 1});
    if (secret[1] != 0) engine().g1.sum(std::array{point[0], point[0], point[0]});
  };
}

bool run(std::size_t measurements) {
  std::printf("The %s kernel, %zu measurements each. A t above %.1f shows a leak.\n",
              std::string(engine().kernel).c_str(), measurements, leaking_t);
  bool passed = true;
  const auto test = [&](const char* name, const Operation& operation, bool should_leak = false) {
    const double t = largest_t(operation, measurements);
    std::printf("%-40s t = %6.1f  %s\n", name, t, t > leaking_t ? "leaks" : "no leak seen");
    std::fflush(stdout);
    passed = passed && (t > leaking_t) == should_leak;
  };
  test("one multiplication in G1", multiplication<G1>(1));
  test("one multiplication in G2", multiplication<G2>(1));
  test("eight multiplications in G1", multiplication<G1>(lanes));
  test("eight multiplications in G2", multiplication<G2>(lanes));
  test("the pairing of a secret point", pairing_of_secret);
  test("a power in GT", power_in_gt);
  test("a planted leak, which must be seen", planted_leak, true);
  return passed;
}

}  // namespace
}  // namespace pairgate::test

int main(int argc, char** argv) try {
  std::size_t measurements = pairgate::test::default_measurements;
  char* end = nullptr;
  if (argc > 1) measurements = std::strtoul(argv[1], &end, 10);
  if (argc > 2 || (end && *end != '\0') || measurements < 1000 || measurements > 10'000'000)
    throw std::invalid_argument("usage: timing [MEASUREMENTS], from 1000 to 10000000");
  return pairgate::test::run(measurements) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "timing: %s\n", error.what());
  return 2;
}
