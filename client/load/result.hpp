// What one step measured.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "load/histogram.hpp"
#include "load/step.hpp"

namespace pairgate::load {

// A call that is sent this long after it could have been shows that the generator is behind.
inline constexpr Duration tolerated_lag = std::chrono::milliseconds(10);

struct Failures {
  std::string code;        // gRPC's name for it
  std::string example;     // the first one's message
  bool from_load = false;  // a refusal for lack of capacity, or a timeout
  std::uint64_t calls = 0;
  std::uint64_t with_retry_hint = 0;
};

// Calls count if they were due in the measured time, whenever they ended. Throughput counts the
// verdicts that arrived in it, whenever they were asked for.
struct Result {
  Step step;
  Duration measured{};  // less than the step's duration if it was interrupted
  bool interrupted = false;

  Histogram latency;                         // of the calls that got verdicts
  std::map<std::string, Failures> failures;  // by the server's reason, or else by code
  std::uint64_t unsent_calls = 0;            // half their time passed first

  std::uint64_t completed_calls = 0;
  Duration interval{};
  std::vector<std::uint64_t> timeline;  // the completed calls of each whole interval

  // These three include the warm-up.
  std::uint64_t wrong_verdicts = 0;
  std::string first_wrong_verdict;
  std::string last_failure;

  std::uint64_t held_calls = 0;  // by the bound on calls in flight
  std::uint64_t late_calls = 0;  // by the generator itself
  Duration max_lag{};
  double busiest_thread = 0;  // its share of one core

  std::uint64_t answered_calls() const { return latency.count(); }
  std::uint64_t failed_calls() const;
  std::uint64_t due_calls() const { return answered_calls() + failed_calls() + unsent_calls; }

  double calls_per_second() const;
  double signatures_per_second() const;
  std::vector<double> signatures_per_second_over_time() const;

  // The figures may then describe the generator, and not the server.
  bool fell_behind() const;
  // The server gave no verdict at all.
  bool is_unserved() const;
  // Or it failed a call in a way that load does not explain.
  bool server_failed() const;
};

}  // namespace pairgate::load
