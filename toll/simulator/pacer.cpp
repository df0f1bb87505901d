#include "simulator/pacer.hpp"

#include <algorithm>
#include <future>

namespace pairgate::toll::simulator {
namespace {

constexpr std::chrono::minutes longest_outage(2);
constexpr std::size_t longest_crash_delay_us = 10'000;

}  // namespace

Pacer::Pacer(const Plan& plan, Servers& servers, Progress progress)
    : servers_(servers),
      progress_(std::move(progress)),
      stages_{{{"issuing and driving", Role::registration, 0.5,
                plan.drivers.size() * static_cast<std::size_t>(plan.trips)},
               {"checking traffic", Role::verify, 0.3,
                static_cast<std::size_t>(plan.trips) * rounds_in_a_trip},
               {"settling", Role::payment, 0.15, plan.drivers.size()},
               {"keeping the books", Role::payment, 0.05, plan.accounts.size()}}} {
  // Each kind of work in turn loses its own server, and then pairgated.
  Random random(~plan.options.seed);
  for (std::size_t i = 0; i < plan.options.crashes; ++i) {
    Stage& stage = stages_[i % stages_.size()];
    const std::size_t step = random.below(stage.steps);
    stage.crashes.emplace(step,
                          Crash{i / stages_.size() % 2 == 0 ? stage.role : Role::signer,
                                std::chrono::microseconds(random.below(longest_crash_delay_us))});
  }
  show();
}

void Pacer::show() {
  double share = 0;
  for (const Stage& stage : stages_)
    share += stage.weight * static_cast<double>(stage.started) / static_cast<double>(stage.steps);
  progress_(std::min(share, 1.0), doing_);
}

void Pacer::step(Work work) {
  const std::scoped_lock lock(mutex_);
  Stage& stage = stages_[static_cast<std::size_t>(work)];
  const auto [first, last] = stage.crashes.equal_range(stage.started++);
  for (auto due = first; due != last; ++due) servers_.crash(due->second.role, due->second.delay);
  doing_ = stage.doing;
  show();
}

void Pacer::patiently(const std::function<void()>& call) {
  const auto deadline = std::chrono::steady_clock::now() + longest_outage;
  for (;;) {
    {
      const std::scoped_lock lock(mutex_);
      show();
    }
    try {
      call();
      return;
    } catch (const ServiceError& error) {
      servers_.check_alive();
      if (error.code() != ServiceError::Code::unavailable ||
          std::chrono::steady_clock::now() > deadline)
        throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

// Much of the time goes to waiting for a server or the disk, so there are more threads than cores.
void Pacer::for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) body(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 4U, 16U));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

}  // namespace pairgate::toll::simulator
