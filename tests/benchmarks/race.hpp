// One row of the benchmark: the same work, timed on Pairgate and on what it is compared with.
#pragma once

#include <ctime>
#include <functional>
#include <string>
#include <vector>

namespace pairgate::bench {

// Does the work, checks its result, and returns the CPU seconds that it took for each item.
using Timed = std::function<double()>;

struct Round {
  Timed ours;
  Timed rival;
};

// The ratio that a row must reach, and the kernel that this is asked of.
struct Target {
  double ratio = 0;
  std::string kernel;
};

struct Race {
  std::string name;
  std::string kernel;
  // Makes fresh input, off the clock.
  std::function<Round()> prepare;
  Target target;
};

struct Result {
  std::vector<double> ours;
  std::vector<double> rival;
};

// The CPU time that this process spends on `work`.
template <class Work>
double cpu_seconds_of(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace pairgate::bench
