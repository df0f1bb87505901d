#include "overload.hpp"

#include <algorithm>
#include <cstdio>

#include "base/numbers.hpp"
#include "load/generator.hpp"
#include "load/report.hpp"
#include "vitals/vitals.hpp"

namespace pairgate::bench {
namespace {

using namespace std::chrono_literals;
using load::time_text;

// Far more than the server merges at once, so that it never meets a repeated message.
constexpr std::size_t corpus_size = 16'384;
constexpr double bad_share = 0.001;
constexpr load::Duration health_timeout = 1s;
constexpr double target_share = 0.8;
constexpr std::size_t memory_periods = 6;
constexpr double tolerated_growth = 1.1;

struct Kind {
  const char* name;
  std::size_t batch_size;
  std::size_t in_flight;  // for the peak
  load::Duration deadline;
  load::Recipe recipe;
};

void print(const char* label, const std::string& text) {
  std::printf("  %-16s%s\n", label, text.c_str());
  std::fflush(stdout);
}

std::string against_target(bool met) { return met ? ": met" : ": MISSED"; }

std::string throughput(double signatures) { return figure(signatures) + " signatures/s"; }

void print_memory(const std::vector<std::size_t>& samples) {
  std::vector<double> peaks(memory_periods);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    double& peak = peaks[i * memory_periods / samples.size()];
    peak = std::max(peak, static_cast<double>(samples[i]) / 1e6);
  }
  std::string text;
  for (const double peak : peaks) text += figure(peak) + ' ';
  const auto half = peaks.begin() + memory_periods / 2;
  const bool level = *std::max_element(half, peaks.end()) <=
                     tolerated_growth * *std::max_element(peaks.begin(), half);
  print("memory", text + "MB, the most in each sixth; levels off" + against_target(level));
}

void print_health(const test::Vitals& vitals) {
  print("health", counted(vitals.health_checks, "check") + ", " +
                      std::to_string(vitals.failed_health_checks) + " failed, slowest " +
                      time_text(vitals.slowest_health_check) + "; all within " +
                      time_text(health_timeout) + against_target(vitals.failed_health_checks == 0));
}

// Returns the number of wrong verdicts.
std::uint64_t overload(const Kind& kind, load::Duration duration) {
  const load::Requests requests(load::make_corpus(kind.recipe), bad_share);
  const test::ServerProcess server({"--threads", "1"});
  load::Generator generator({.server = server.address(), .insecure = true}, 1);
  std::printf("\n%s, deadlines of %s, %s kernel\n", kind.name, time_text(kind.deadline).c_str(),
              generator.server().kernel.c_str());

  const load::Result peak =
      generator.run(requests, {.batch_size = kind.batch_size,
                               .in_flight = kind.in_flight,
                               .warmup = 1s,
                               .duration = std::min<load::Duration>(duration, 10s),
                               .timeout = 1min});
  if (peak.completed_calls == 0) throw std::runtime_error("no peak: " + peak.last_failure);
  print("peak", throughput(peak.signatures_per_second()));

  const double rate = 2 * peak.calls_per_second();
  const load::Step step{.batch_size = kind.batch_size,
                        .in_flight = load::calls_per_connection,
                        .rate = rate,
                        .duration = duration,
                        .timeout = kind.deadline};
  print("offered", throughput(2 * peak.signatures_per_second()));
  load::Result result;
  const test::Vitals vitals =
      test::watch_vitals(server, health_timeout, [&] { result = generator.run(requests, step); });

  const double share = result.signatures_per_second() / peak.signatures_per_second();
  print("completed", throughput(result.signatures_per_second()) + ", " + figure(100 * share) +
                         "% of the peak; at least " + figure(100 * target_share) + '%' +
                         against_target(share >= target_share));
  print_memory(vitals.resident_bytes);
  print_health(vitals);
  const std::uint64_t wrong = peak.wrong_verdicts + result.wrong_verdicts;
  print("wrong verdicts", std::to_string(wrong));
  if (const auto median = result.latency.percentile(500))
    print("median latency", time_text(*median));
  if (peak.fell_behind()) print("note", "The generator may have limited the peak.");
  for (const std::string& note : load::notes(result)) print("note", note);
  return wrong;
}

}  // namespace

void run_overload(std::chrono::seconds duration) {
  std::printf("\nTwice the peak for %s, to a server with one worker, with %s%% bad signatures\n",
              time_text(duration).c_str(), figure(100 * bad_share).c_str());
  std::fflush(stdout);
  const load::Recipe one_key{.size = corpus_size};
  const load::Recipe distinct{
      .shape = load::Shape::distinct, .suite = Suite::g2_pop, .size = corpus_size / 4};
  for (const Kind& kind : {Kind{"Single calls, one key, G1", 1, 256, 2s, one_key},
                           Kind{"Single calls, distinct keys, G2", 1, 256, 500ms, distinct},
                           Kind{"Batches of 256, one key, G1", 256, 4, 2s, one_key}}) {
    if (overload(kind, duration) > 0) throw std::runtime_error("Pairgate gave a wrong verdict");
  }
}

}  // namespace pairgate::bench
