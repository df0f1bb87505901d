// One row of the benchmark: the same work, timed on Pairgate and on what it is compared with.
#pragma once

#include <chrono>
#include <ctime>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace pairgate::bench {

// Does the work, checks its result, and returns the seconds that it took for each item.
using Timed = std::function<double()>;

struct Round {
  Timed ours;
  Timed rival;
};

// The ratio that a row must reach or stay under, and the kernel that this is asked of.
struct Target {
  double ratio = 0;
  std::string kernel;
  bool is_ceiling = false;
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

// Each race's warm-up round, and then `rounds` that count.
std::vector<Result> run(const std::vector<Race>& races, std::size_t rounds);

// From the blst peer's reply, which is its verdict and its CPU nanoseconds. Throws unless valid.
double seconds_each(const std::string& reply, std::size_t count);

// The CPU time that this process spends on `work`.
template <class Work>
double cpu_seconds_of(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// This also counts waiting, as for a disk.
template <class Work>
double wall_seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Makes the call on `step` items at a time, which must divide their number, and joins the answers.
template <class Item, class Call>
auto in_steps(const std::vector<Item>& items, std::size_t step, Call call) {
  decltype(call(std::span(items))) answers;
  answers.reserve(items.size());
  for (std::size_t at = 0; at < items.size(); at += step) {
    for (auto& answer : call(std::span(items).subspan(at, step)))
      answers.push_back(std::move(answer));
  }
  return answers;
}

}  // namespace pairgate::bench
