// Runs the simulation's steps: it shows progress, crashes servers, and outlasts their outages.
#pragma once

#include "simulator/plan.hpp"
#include "simulator/servers.hpp"

namespace pairgate::toll::simulator {

// A step is a vehicle's trip, a round of uploads, a vehicle's return, or an account's payment.
enum class Work { issuing, uploading, settling, bookkeeping };

inline constexpr int rounds_in_a_trip = 3;

// Safe to share between threads.
class Pacer {
 public:
  Pacer(const Plan& plan, Servers& servers, Progress progress);

  // Call it as each step starts.
  void step(Work work);
  // Repeats a call, which must be safe to repeat, for as long as an outage may last.
  void patiently(const std::function<void()>& call);
  // For each number below `count`, on several threads.
  static void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  struct Crash {
    Role role;
    std::chrono::microseconds delay;
  };
  struct Stage {
    std::string_view doing;
    Role role;
    double weight;
    std::size_t steps;
    std::size_t started = 0;
    std::multimap<std::size_t, Crash> crashes{};  // by step
  };

  void show();

  Servers& servers_;
  Progress progress_;
  std::mutex mutex_;
  std::array<Stage, 4> stages_;
  std::string_view doing_ = "announcing the period";
};

}  // namespace pairgate::toll::simulator
