#pragma once

#include <mutex>

#include "load/connection.hpp"
#include "load/result.hpp"

namespace pairgate::load {

// Checks a step's answers, and adds them up in constant memory. Threads may share it.
class Tally {
 public:
  // `start` is that of the warm-up.
  Tally(const Requests& requests, const Step& step, Clock::time_point start);

  void add(const Answer& answer);
  // A paced call whose time has come. `free_since` is when its connection last ceased to be full.
  void add_due(Clock::time_point due, Clock::time_point free_since, Clock::time_point now);
  void add_unsent(Clock::time_point due);
  void add_thread(double share_of_core);
  // Ends the measured time now, unless it is over.
  void interrupt();

  Result result();

 private:
  void check_verdicts(const Answer& answer);
  void add_failure(const ServiceError& error);

  const Requests& requests_;
  Clock::time_point from_;
  std::mutex mutex_;
  Result result_;
};

}  // namespace pairgate::load
