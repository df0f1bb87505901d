#include <map>
#include <memory>
#include <string>

#include "service/budget.hpp"
#include "service/fair_queue.hpp"
#include "service/pace.hpp"
#include "service/rate_limiter.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;
using service::Clock;
using service::FairQueue;
using service::TaskPtr;

constexpr Clock::time_point start{};

void merge_one_way(std::span<service::Job* const> /*jobs*/) { FAIL("a queue runs nothing"); }
void merge_another_way(std::span<service::Job* const> /*jobs*/) { FAIL("nor does it run this"); }

TaskPtr add(FairQueue& queue, const std::string& caller, const service::Job::Plan& plan = {},
            Clock::duration arrival = {}, Clock::duration time = 1h) {
  auto task = std::make_shared<service::Task>();
  task->plan = plan;
  task->caller = caller;
  task->arrival = start + arrival;
  task->deadline = task->arrival + time;
  queue.add(task);
  return task;
}

std::string callers_of(const std::vector<TaskPtr>& tasks) {
  std::string callers;
  for (const TaskPtr& task : tasks) callers += task->caller;
  return callers;
}

TEST_CASE("callers take turns, however much each has sent") {
  FairQueue queue;
  for (int i = 0; i < 3; ++i) add(queue, "a", {.slices = 2});
  add(queue, "b");
  add(queue, "c", {.slices = 2});
  CHECK(queue.size() == 5);
  std::string order;
  while (!queue.empty()) order += callers_of(queue.take(start).tasks);
  CHECK(order == "abcacaaaa");
}

// Gives the next turn, which takes this long. Returns whose it was.
std::string serve(FairQueue& queue, const std::map<std::string, Clock::duration>& times) {
  const FairQueue::Assignment work = queue.take(start);
  const std::string caller = work.tasks.at(0)->caller;
  queue.charge(work, times.contains(caller) ? times.at(caller) : 1ms,
               [](const auto&) { return 1; });
  return caller;
}

TEST_CASE("a caller keeps its debt while it has nothing waiting, whoever else comes and goes") {
  const std::size_t passers = GENERATE(0, 3 * FairQueue::max_absent);
  FairQueue queue;
  add(queue, "long");
  add(queue, "short", {.slices = 1000});
  CHECK(serve(queue, {{"long", 100ms}}) == "long");
  CHECK(serve(queue, {}) == "short");
  for (std::size_t i = 0; i < passers; ++i) queue.remove(*add(queue, std::to_string(i)));
  CHECK(queue.callers() <= FairQueue::max_absent + 1);

  add(queue, "long");
  int turns = 1;
  while (serve(queue, {}) == "short") ++turns;
  CHECK(turns == 100);
}

TEST_CASE("a long absence earns only a short lead") {
  FairQueue queue;
  add(queue, "away");
  add(queue, "busy", {.slices = 20'000});
  for (int i = 0; i < 10'000; ++i) serve(queue, {});
  add(queue, "away", {.slices = 1000});
  CHECK(queue.is_owed("away"));
  int turns = 0;
  while (serve(queue, {}) == "away") ++turns;
  CHECK(turns >= 50);
  CHECK(turns <= 200);
}

TEST_CASE("a stream of new names shuts nobody out, and is not all remembered") {
  FairQueue queue;
  add(queue, "old", {.slices = 100'000});
  int turns = 0;
  for (int i = 0; i < 20'000; ++i) {
    while (queue.size() < 4) add(queue, std::to_string(i) + '.' + std::to_string(queue.size()));
    turns += serve(queue, {}) == "old" ? 1 : 0;
  }
  CHECK(turns > 20'000 / 8);
  CHECK(queue.callers() <= FairQueue::max_absent + 4);
}

TEST_CASE("a started task does not go to the back of a long queue") {
  FairQueue queue;
  const TaskPtr first = add(queue, "a", {.slices = 2});
  for (int i = 0; i < 100; ++i) add(queue, "a", {.slices = 2});
  for (int slice = 0; slice < 5; ++slice) queue.take(start);
  CHECK(first->started == 2);

  // Nor does it for its next round.
  ++first->plan.slices;
  queue.add(first);
  for (int slice = 0; slice < 4; ++slice) queue.take(start);
  CHECK(first->started == 3);
}

TEST_CASE("a merged turn has a bounded cost, one kind of task, and room for every caller") {
  FairQueue queue;
  const service::Job::Plan plan{.merger = merge_one_way, .cost = FairQueue::max_merged_cost / 5};
  for (int i = 0; i < 50; ++i) add(queue, "a", plan);
  add(queue, "b", {.merger = merge_another_way});
  add(queue, "b", plan);
  add(queue, "c");
  add(queue, "d", plan);
  CHECK(callers_of(queue.take(start).tasks) == "abdaa");
  CHECK(callers_of(queue.take(start).tasks) == "b");
  CHECK(callers_of(queue.take(start).tasks) == "c");
  CHECK(queue.size() == 47);
}

TEST_CASE("a task that has used half its time gives way only to a fresher one") {
  const service::Job::Plan plan{.merger = GENERATE(service::Job::Merger{}, &merge_one_way)};
  FairQueue queue;
  const TaskPtr stale = add(queue, "a", plan, 0s, 10s);

  SECTION("alone, it runs") { CHECK(queue.take(start + 9s).tasks == std::vector{stale}); }
  SECTION("past its deadline, it never runs") {
    const FairQueue::Assignment work = queue.take(start + 10s);
    CHECK(work.tasks.empty());
    CHECK(work.dropped == std::vector{stale});
  }
  SECTION("another caller's fresh task does not displace it") {
    add(queue, "b", plan, 5s, 10s);
    CHECK(queue.take(start + 6s).dropped.empty());
  }
  SECTION("its own caller's does") {
    const TaskPtr fresh = add(queue, "a", plan, 5s, 10s);
    const FairQueue::Assignment work = queue.take(start + 6s);
    CHECK(work.tasks == std::vector{fresh});
    CHECK(work.dropped == std::vector{stale});
  }
}

TEST_CASE("offered any multiple of its capacity, a queue completes nearly that capacity in time") {
  const int multiple = GENERATE(2, 10);
  const std::size_t slices = GENERATE(1, 2, 4);
  constexpr int seconds = 2000;  // a slice takes one
  FairQueue queue;
  std::size_t useful_slices = 0;
  for (int second = 0; second < seconds; ++second) {
    const Clock::duration now = second * 1s;
    for (int i = 0; second % slices == 0 && i < multiple; ++i)
      add(queue, "a", {.slices = slices}, now, 60s);
    for (const TaskPtr& task : queue.take(start + now).tasks) {
      if (task->started == slices && start + now + 1s <= task->deadline) useful_slices += slices;
    }
  }
  CHECK(useful_slices > seconds * 95 / 100);
  CHECK(queue.size() <= std::size_t{60} * multiple);
}

TEST_CASE("offered twice its capacity with short deadlines, merged work still ends in time") {
  constexpr auto each = 200us;
  constexpr auto fixed = 1500us;
  constexpr int calls = 20'000;
  const Clock::duration time = GENERATE(50ms, 200ms);
  FairQueue queue;
  service::Pace pace;
  Clock::duration busy_until{};
  int in_time = 0;
  for (int i = 0; i < calls; ++i) {
    const Clock::duration now = i * each / 2;
    if (pace.allows(queue.cost_ahead_of("a"), 1, time))
      add(queue, "a", {.merger = merge_one_way, .cost = 4}, now, time);
    if (now < busy_until) continue;
    const std::vector<TaskPtr> batch = queue.take(start + now).tasks;
    busy_until = now + fixed + std::ssize(batch) * each;
    pace.record(4 * batch.size(), busy_until - now);
    for (const TaskPtr& task : batch) in_time += start + busy_until <= task->deadline ? 1 : 0;
  }
  CHECK(in_time > calls / 2 * 85 / 100);
}

TEST_CASE("one caller's backlog is not counted against another") {
  FairQueue queue;
  for (int i = 0; i < 100; ++i) add(queue, "a", {.cost = 4});
  CHECK(queue.cost_ahead_of("b") == 0);
  add(queue, "b", {.cost = 4});
  CHECK(queue.cost_ahead_of("b") == 8);
  CHECK(queue.cost_ahead_of("a") == 404);
}

TEST_CASE("no caller can fill a budget") {
  service::Budget budget(120);
  std::vector<service::Budget::Lease> leases;
  const auto take_all = [&](const std::string& caller) {
    while (auto lease = budget.lease(caller, 10)) leases.push_back(std::move(lease));
    return budget.held();
  };
  CHECK(take_all("a") == 60);
  CHECK(take_all("b") == 90);
  CHECK(budget.lease("c", 15));
  CHECK_FALSE(budget.lease("c", 16));
  leases.clear();
  CHECK(budget.held() == 0);

  const auto huge = budget.lease("a", 1000);
  CHECK(huge);
  CHECK_FALSE(budget.lease("a", 1));
  CHECK_FALSE(budget.lease("b", 1000));
  CHECK(take_all("b") == 90);
}

TEST_CASE("a rate limit allows a second's burst, and says how long to wait") {
  service::RateLimiter rates;
  CHECK(rates.charge("a", 100, 100, start) == 0ms);
  CHECK(rates.charge("a", 100, 25, start) == 250ms);
  CHECK(rates.charge("b", 100, 25, start) == 0ms);
  CHECK(rates.charge("a", 100, 25, start + 250ms) == 0ms);

  // An hour's rest earns no more than the burst, and a larger request leaves a debt.
  CHECK(rates.charge("a", 100, 1000, start + 1h) == 0ms);
  CHECK(rates.charge("a", 100, 50, start + 1h) == 9500ms);
}

}  // namespace
}  // namespace pairgate::test
