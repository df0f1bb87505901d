// Callers on a simulated machine, with a clock of its own.
#include "service/rota.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;
using service::Clock;
using service::Queue;
using service::Rota;
using service::TaskPtr;

void merge_nothing(std::span<service::Job* const> /*jobs*/) { FAIL("a rota runs nothing"); }

struct Work {
  Queue queue;
  Clock::duration slice_time;
  std::size_t slices = 1;
  bool is_merged = false;  // each merged turn then takes a millisecond more
};

// It keeps so many requests in flight. Each goes through its steps in order.
struct Sender {
  std::string name;
  std::vector<Work> steps;
  int in_flight = 1;
  Clock::duration pause = 300us;  // from an answer to the next request
};

// As many cores as threads, shared equally by the workers that run.
class Machine {
 public:
  Machine(std::size_t cores, std::vector<Sender> senders)
      : cores_(cores), rota_(cores), senders_(std::move(senders)) {
    for (const Sender& sender : senders_) {
      for (int i = 0; i < sender.in_flight; ++i) due_.emplace(now_, Request{&sender, 0, 0});
    }
  }

  // The requests that each name has had answered.
  std::map<std::string, double> run(Clock::duration time) {
    std::size_t most_workers = 0;
    for (const Clock::time_point end = now_ + time; now_ < end;) {
      for (; !due_.empty() && due_.begin()->first <= now_; due_.erase(due_.begin()))
        send(due_.begin()->second);
      while (auto turn = rota_.begin(now_)) start(std::move(*turn));
      most_workers = std::max(most_workers, running_.size());
      advance(due_.empty() ? end : due_.begin()->first);
    }
    CHECK(most_workers <= rota_.max_workers());
    return answers_;
  }

 private:
  struct Request {
    const Sender* sender;
    std::size_t step;
    std::size_t slices_done;
  };
  struct Running {
    Rota::Turn turn;
    Clock::time_point start;
    Clock::duration left;
  };

  void send(const Request& request) {
    const Work& work = request.sender->steps[request.step];
    const auto task = std::make_shared<service::Task>();
    task->plan = {.queue = work.queue,
                  .slices = work.slices,
                  .merger = work.is_merged ? merge_nothing : nullptr,
                  .cost = 4};
    task->caller = request.sender->name;
    task->arrival = now_;
    requests_.emplace(task, request);
    rota_[work.queue].add(task);
  }

  void start(Rota::Turn turn) {
    Clock::duration time = turn.work.tasks.at(0)->plan.merger ? 1ms : 0ms;
    for (const TaskPtr& task : turn.work.tasks) {
      const Request& request = requests_.at(task);
      time += request.sender->steps[request.step].slice_time;
    }
    running_.push_back({std::move(turn), now_, time});
  }

  void advance(Clock::time_point limit) {
    const auto cores = static_cast<Clock::rep>(cores_);
    const Clock::rep sharers = std::max(cores, static_cast<Clock::rep>(running_.size()));
    Clock::duration step = limit - now_;
    for (const Running& each : running_) step = std::min(step, each.left * sharers / cores + 1us);
    now_ += step;
    for (Running& each : running_) each.left -= step * cores / sharers;
    running_.remove_if([this](const Running& each) {
      if (each.left > 0s) return false;
      rota_.end(each.turn, now_ - each.start, now_);
      for (const TaskPtr& task : each.turn.work.tasks) end_slice(task);
      return true;
    });
  }

  void end_slice(const TaskPtr& task) {
    if (++requests_.at(task).slices_done < task->plan.slices) return;
    const Request request = requests_.extract(task).mapped();
    const Sender& sender = *request.sender;
    const std::size_t step = (request.step + 1) % sender.steps.size();
    if (step == 0) ++answers_[sender.name];
    due_.emplace(now_ + (step == 0 ? sender.pause : 20us), Request{&sender, step, 0});
  }

  std::size_t cores_;
  Rota rota_;
  std::vector<Sender> senders_;
  Clock::time_point now_;
  std::multimap<Clock::time_point, Request> due_;
  std::map<TaskPtr, Request> requests_;
  std::list<Running> running_;
  std::map<std::string, double> answers_;
};

// The part of its lone throughput that a sender keeps beside others.
double kept(std::size_t cores, const Sender& sender, std::vector<Sender> others) {
  others.push_back(sender);
  return Machine(cores, others).run(1s)[sender.name] / 4 /
         Machine(cores, {sender}).run(250ms)[sender.name];
}

constexpr Work single_call{Queue::quick, 60us, 1, true};

TEST_CASE("a caller with a few requests in flight keeps 40% of its throughput beside any flood") {
  const std::size_t cores = GENERATE(1, 2, 4);
  const Clock::duration slice = GENERATE(5ms, 40ms);
  const std::vector<std::vector<Work>> requests = {
      {single_call},
      {{Queue::quick, 2ms}},
      {{Queue::decode, 200us}, {Queue::bulk, 15ms}},
      {{Queue::decode, 200us}, {Queue::bulk, 8ms, 2}},
      {{Queue::bulk, 20ms, 2}, {Queue::bulk, 5ms}, {Queue::bulk, 1ms}}};
  const Sender quick{"flood", {{Queue::quick, slice}}, 40};
  const Sender merged{"flood", {{Queue::quick, slice / 256, 1, true}}, 600};
  const Sender bulk{"flood", {{Queue::bulk, slice, 50}}, 8};
  const Sender decode{"flood", {{Queue::decode, slice}}, 40};
  const Sender admin{"flood", {{Queue::admin, slice}}, 40};
  const std::vector<std::vector<Sender>> floods = {
      {quick}, {merged}, {bulk}, {decode}, {admin}, {decode, bulk}, {decode, bulk, quick}};
  for (std::size_t flood = 0; flood < floods.size(); ++flood) {
    for (std::size_t request = 0; request < requests.size(); ++request) {
      for (const int in_flight : {1, 3}) {
        CAPTURE(cores, slice.count(), flood, request, in_flight);
        CHECK(kept(cores, {"good", requests[request], in_flight}, floods[flood]) >= 0.4);
      }
    }
  }
}

TEST_CASE("busy callers get the same time, however long their slices are") {
  const std::size_t cores = GENERATE(1, 4);
  auto answers = Machine(cores, {{"short", {{Queue::bulk, 1ms}}, 20},
                                 {"long", {{Queue::bulk, 20ms}}, 20},
                                 {"longer", {{Queue::bulk, 100ms}}, 20}})
                     .run(10s);
  const double third = 10'000.0 * static_cast<double>(cores) / 3;
  for (const double time : {answers["short"], 20 * answers["long"], 100 * answers["longer"]}) {
    CHECK(time > 0.9 * third);
    CHECK(time < 1.1 * third);
  }
}

TEST_CASE(
    "a caller alone keeps every core busy, and its single calls do not wait for its batches") {
  const std::size_t cores = GENERATE(1, 4);
  const Sender batches{"a", {{Queue::decode, 1ms}, {Queue::bulk, 100ms, 4}}, 8};
  CHECK(Machine(cores, {batches}).run(40s)["a"] > 95.0 * static_cast<double>(cores));
  CHECK(kept(cores, {"a", {single_call}}, {batches}) > 0.4);
}

TEST_CASE("a crowd's small merged turns do not shut out a busy caller") {
  std::vector<Sender> crowd;
  crowd.reserve(100);
  for (int i = 0; i < 100; ++i)
    crowd.push_back({std::to_string(i), {single_call}, 1, 30ms + i * 300us});
  CHECK(kept(1, {"busy", {single_call}, 500}, crowd) > 0.3);
}

}  // namespace
}  // namespace pairgate::test
