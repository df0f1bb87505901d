#include "service/worker_pool.hpp"

#include <atomic>
#include <future>
#include <stdexcept>
#include <string>
#include <vector>

#include "gate.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using service::Queue;
using service::WorkerPool;

struct Submitted {
  service::TaskPtr ticket;
  std::future<void> result;
};

struct FunctionJob final : service::Job {
  explicit FunctionJob(std::function<void(std::size_t)> function) : work(std::move(function)) {}
  Plan plan() const override { return {}; }
  void run(std::size_t slice) override { work(slice); }
  std::string respond() override { return {}; }

  std::function<void(std::size_t)> work;
};

Submitted submit(WorkerPool& pool, Queue queue, std::size_t slices,
                 std::function<void(std::size_t)> run, service::Job::Merger merger = nullptr,
                 const std::atomic<bool>* gate = nullptr) {
  const auto promise = std::make_shared<std::promise<void>>();
  const auto task = std::make_shared<service::Task>();
  task->job = std::make_unique<FunctionJob>(std::move(run));
  task->plan = {.queue = queue, .slices = slices, .merger = merger, .gate = gate};
  task->done = [promise](const service::Outcome& outcome) {
    outcome.error ? promise->set_exception(outcome.error) : promise->set_value();
  };
  Submitted submitted{task, promise->get_future()};
  pool.submit(task);
  return submitted;
}

bool finishes(const Submitted& submitted) {
  return submitted.result.wait_for(std::chrono::seconds(30)) == std::future_status::ready;
}

bool has_finished(const Submitted& submitted) {
  return submitted.result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

TEST_CASE("every slice runs once") {
  WorkerPool pool(3);
  std::vector<std::atomic<int>> runs(2000);
  std::vector<Submitted> tasks;
  for (std::size_t first = 0; first < runs.size(); first += 100) {
    const Queue queue = first % 200 == 0 ? Queue::quick : Queue::bulk;
    tasks.push_back(submit(pool, queue, 100, [&, first](std::size_t slice) {
      ++runs[first + slice];
      std::this_thread::yield();
    }));
  }
  for (Submitted& task : tasks) task.result.get();
  CHECK(std::count(runs.begin(), runs.end(), 1) == 2000);
}

TEST_CASE("a task at a gate holds no worker, can be cancelled, and runs once the gate opens") {
  std::atomic<bool> is_open = false;
  std::atomic<int> runs = 0;
  WorkerPool pool(1);
  const auto count = [&](auto) { ++runs; };
  Submitted kept = submit(pool, Queue::quick, 1, count, nullptr, &is_open);
  Submitted dropped = submit(pool, Queue::quick, 1, count, nullptr, &is_open);
  CHECK(finishes(submit(pool, Queue::quick, 1, [](auto) {})));
  pool.cancel(dropped.ticket);
  CHECK(has_finished(dropped));
  CHECK(runs == 0);
  is_open = true;
  kept.result.get();
  CHECK_THROWS(dropped.result.get());
  CHECK(runs == 1);
}

TEST_CASE("one queue fills every thread, and still leaves the other a worker") {
  const Queue flooded = GENERATE(Queue::bulk, Queue::quick);
  const Queue other = flooded == Queue::bulk ? Queue::quick : Queue::bulk;
  Gate gate;
  WorkerPool pool(3);
  Submitted flood = submit(pool, flooded, 50, [&](auto) { gate.pass(); });
  CHECK(gate.reached_by(3));

  CHECK(finishes(submit(pool, other, 1, [](auto) {})));
  CHECK(gate.arrivals() == 3);
  gate.open();
  flood.result.get();
}

TEST_CASE("tasks in one queue take turns") {
  Gate gate;
  std::string order;
  {
    WorkerPool pool(1);
    submit(pool, Queue::bulk, 1, [&](auto) { gate.pass(); });
    submit(pool, Queue::bulk, 4, [&](auto) { order += 'a'; });
    submit(pool, Queue::bulk, 2, [&](auto) { order += 'b'; });
    gate.open();
  }
  CHECK(order == "ababaa");
}

TEST_CASE("an exception ends its task, and no worker") {
  WorkerPool pool(1);
  for (int round = 0; round < 10; ++round) {
    std::atomic<int> runs = 0;
    Submitted failing = submit(pool, Queue::bulk, 5, [&](auto) {
      ++runs;
      throw std::logic_error("planted");
    });
    CHECK_THROWS_AS(failing.result.get(), std::logic_error);
    CHECK(runs == 1);
  }
  CHECK(finishes(submit(pool, Queue::bulk, 5, [](auto) {})));
}

TEST_CASE("cancelling drops the slices that have not started") {
  Gate gate;
  WorkerPool pool(1);
  Submitted running = submit(pool, Queue::bulk, 10, [&](auto) { gate.pass(); });
  Submitted waiting = submit(pool, Queue::bulk, 10, [&](auto) { gate.pass(); });
  CHECK(gate.reached_by(1));

  pool.cancel(waiting.ticket);
  pool.cancel(running.ticket);
  pool.cancel(running.ticket);
  CHECK(has_finished(waiting));
  CHECK_FALSE(has_finished(running));

  gate.open();
  CHECK_THROWS_AS(waiting.result.get(), Refusal);
  CHECK_THROWS_AS(running.result.get(), Refusal);
  CHECK(gate.arrivals() == 1);
}

// Two slices in each of three rounds.
struct RoundsJob final : service::Job {
  Plan plan() const override { return {}; }
  void run(std::size_t slice) override { on_slice(slice); }
  std::size_t next_round() override {
    on_round();
    return ++rounds < 3 ? 2 : 0;
  }
  std::string respond() override { return {}; }

  std::function<void(std::size_t)> on_slice;
  std::function<void()> on_round;
  int rounds = 0;
};

TEST_CASE("a job's rounds follow one another, until it fails or is cancelled") {
  std::string steps;
  std::function<void(char)> at_step = [](char) {};
  std::atomic<bool> is_open = true;
  Gate closed;
  std::promise<bool> succeeded;
  WorkerPool pool(1);

  auto job = std::make_unique<RoundsJob>();
  job->on_slice = [&](std::size_t slice) { at_step((steps += std::to_string(slice)).back()); };
  job->on_round = [&] { at_step((steps += '|').back()); };
  const auto task = std::make_shared<service::Task>();
  task->job = std::move(job);
  task->plan = {.slices = 2, .gate = &is_open};
  task->done = [&](const service::Outcome& outcome) { succeeded.set_value(!outcome.error); };
  const auto outcome = [&] {
    const bool ok = succeeded.get_future().get();
    return steps + (ok ? " done" : " failed");
  };

  SECTION("to the end") {
    pool.submit(task);
    CHECK(outcome() == "01|23|45| done");
  }
  SECTION("cancelled") {
    const auto [when, expected] = GENERATE(
        std::pair('1', "01| failed"), std::pair('|', "01| failed"), std::pair('2', "01|2 failed"));
    at_step = [&, moment = when](char step) {
      if (step == moment) pool.cancel(task);
    };
    pool.submit(task);
    CHECK(outcome() == expected);
  }
  SECTION("failing between rounds") {
    at_step = [](char step) {
      if (step == '|') throw std::logic_error("planted");
    };
    pool.submit(task);
    CHECK(outcome() == "01| failed");
  }
  SECTION("at a gate that it closed") {
    closed.open();
    at_step = [&](char step) {
      if (step == '|' && steps.size() == 3) {
        is_open = false;
        closed.pass();
      }
      if (step == '2' && !is_open) throw std::logic_error("it ran past its gate");
    };
    pool.submit(task);
    CHECK(closed.reached_by(1));
    for (int i = 0; i < 100; ++i) CHECK(finishes(submit(pool, Queue::quick, 1, [](auto) {})));
    is_open = true;
    CHECK(outcome() == "01|23|45| done");
  }
}

TEST_CASE("a lone task runs at once, and those that gather behind it run as one") {
  static std::atomic<std::size_t> merged;
  const auto merger = [](std::span<service::Job* const> jobs) { merged = jobs.size(); };
  Gate gate;
  std::atomic<int> alone = 0;
  {
    WorkerPool pool(1);
    submit(pool, Queue::quick, 1, [&](auto) { gate.pass(); }, merger);
    CHECK(gate.reached_by(1));
    for (int i = 0; i < 20; ++i) submit(pool, Queue::quick, 1, [&](auto) { ++alone; }, merger);
    gate.open();
  }
  CHECK(merged == 20);
  CHECK(alone == 0);
}

TEST_CASE("work that waits on the disk holds up no other") {
  Gate gate;
  WorkerPool pool(1);
  for (const Queue queue : {Queue::admin, Queue::admin, Queue::bulk})
    submit(pool, queue, 1, [&](auto) { gate.pass(); });
  CHECK(gate.reached_by(2));
  CHECK(finishes(submit(pool, Queue::quick, 1, [](auto) {})));
  gate.open();
}

}  // namespace
}  // namespace pairgate::test
