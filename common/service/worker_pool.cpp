#include "service/worker_pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <mutex>
#include <utility>

#include "service/commit_line.hpp"
#include "service/pace.hpp"

namespace pairgate::service {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds shortest_retry_hint{20};
constexpr milliseconds longest_retry_hint{2000};

// The job is destroyed here, so that its memory is free before anyone hears that it is done.
void finish(Task& task) {
  Outcome outcome{task.error, {}};
  try {
    if (!outcome.error) outcome.response = task.job->respond();
  } catch (...) {
    outcome.error = std::current_exception();
  }
  task.job.reset();
  std::exchange(task.done, nullptr)(std::move(outcome));
}

std::exception_ptr play(const TurnQueue::Turn& turn) {
  try {
    if (turn.tasks.size() == 1) {
      turn.tasks.front()->job->run(turn.slice);
    } else if (!turn.tasks.empty()) {
      std::vector<Job*> jobs;
      jobs.reserve(turn.tasks.size());
      for (const TaskPtr& task : turn.tasks) jobs.push_back(task->job.get());
      turn.tasks.front()->plan.merger(jobs);
    }
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

Refusal cancelled() { return {Refusal::Code::cancelled, "CANCELLED", "the call was cancelled"}; }

// Asio's own queue is first in, first out, and has no way to drop work. So tasks wait here, and a
// lane is posted only when a worker is free for it. That worker chooses its turn when it wakes, so
// the turn holds whatever has arrived by then.
class WorkerPool::Scheduler {
 public:
  explicit Scheduler(std::size_t threads) : threads_(threads), workers_(threads + 2) {}
  ~Scheduler() { workers_.join(); }

  bool has_time_for(const Task& task) {
    if (!task.plan.merger) return true;
    const std::scoped_lock lock(mutex_);
    const LaneState& state = state_of(task.plan.lane);
    return state.pace.allows(state.queue.cost_ahead_of(task.caller), threads_,
                             task.deadline - task.arrival);
  }

  void submit(const TaskPtr& task) {
    const std::scoped_lock lock(mutex_);
    state_of(task->plan.lane).queue.add(task);
    wake_workers();
  }

  void cancel(Task& task) {
    std::unique_lock lock(mutex_);
    if (!task.queued) return;
    task.error = std::make_exception_ptr(cancelled());
    state_of(task.plan.lane).queue.remove(task);
    if (task.running > 0) return;
    lock.unlock();
    finish(task);
  }

  std::size_t waiting(Lane lane) {
    const std::scoped_lock lock(mutex_);
    return state_of(lane).queue.size();
  }

  Refusal overloaded(Lane lane) {
    const auto wait = std::chrono::duration_cast<milliseconds>(state_of(lane).latest_wait.load());
    return {Refusal::Code::resource_exhausted,
            "OVERLOADED",
            "the server is overloaded",
            {},
            std::clamp(wait, shortest_retry_hint, longest_retry_hint)};
  }

 private:
  struct LaneState {
    TurnQueue queue;
    Pace pace;
    std::size_t workers = 0;
    bool waking = false;  // one of them has yet to choose its turn
    std::atomic<Clock::duration> latest_wait{};
  };

  LaneState& state_of(Lane lane) { return lanes_[static_cast<std::size_t>(lane)]; }

  bool may_grow(Lane lane) {
    const std::size_t own = state_of(lane).workers;
    if (lane == Lane::admin) return own == 0;
    return own < threads_ &&
           state_of(Lane::quick).workers + state_of(Lane::bulk).workers <= threads_;
  }

  // Of the two lanes that share workers, the one that has fewer is asked first.
  void wake_workers() {
    std::array order{Lane::quick, Lane::bulk, Lane::admin};
    if (state_of(Lane::bulk).workers < state_of(Lane::quick).workers) std::swap(order[0], order[1]);
    for (const Lane lane : order) {
      LaneState& state = state_of(lane);
      if (state.queue.empty() || state.waking || !may_grow(lane)) continue;
      state.waking = true;
      ++state.workers;
      boost::asio::post(workers_, [this, lane] { work(lane); });
    }
  }

  void work(Lane lane) {
    const TurnQueue::Turn turn = begin_turn(state_of(lane));
    if (!turn.dropped.empty()) {
      const std::exception_ptr refusal = std::make_exception_ptr(overloaded(lane));
      for (const TaskPtr& task : turn.dropped) {
        task->error = refusal;
        finish(*task);
      }
    }
    const Clock::time_point start = Clock::now();
    const std::exception_ptr error = play(turn);
    std::vector<TaskPtr> to_commit;
    for (TaskPtr& task : end_turn(state_of(lane), turn, error, Clock::now() - start)) {
      if (task->plan.committer && !task->error) {
        to_commit.push_back(std::move(task));
      } else {
        finish(*task);
      }
    }
    commits_.add(to_commit);
  }

  TurnQueue::Turn begin_turn(LaneState& state) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    TurnQueue::Turn turn = state.queue.take(now);
    for (const TaskPtr& task : turn.tasks) ++task->running;
    if (!turn.tasks.empty() && turn.slice == 0) state.latest_wait = now - turn.tasks[0]->arrival;
    state.waking = false;
    wake_workers();
    return turn;
  }

  // Returns the tasks that are now over.
  std::vector<TaskPtr> end_turn(LaneState& state, const TurnQueue::Turn& turn,
                                const std::exception_ptr& error, Clock::duration time) {
    const std::scoped_lock lock(mutex_);
    std::vector<TaskPtr> over;
    std::size_t merged_cost = 0;
    for (const TaskPtr& task : turn.tasks) {
      if (task->plan.merger) merged_cost += task->plan.cost;
      if (error && !task->error) {
        task->error = error;
        state.queue.remove(*task);
      }
      if (--task->running == 0 && !task->queued) over.push_back(task);
    }
    state.pace.record(merged_cost, time);
    --state.workers;
    wake_workers();
    return over;
  }

  std::size_t threads_;
  std::mutex mutex_;
  std::array<LaneState, lane_count> lanes_;
  CommitLine commits_{finish};
  boost::asio::thread_pool workers_;
};

WorkerPool::WorkerPool(std::size_t threads)
    : threads_(threads), scheduler_(std::make_unique<Scheduler>(threads)) {}

WorkerPool::~WorkerPool() = default;

bool WorkerPool::has_time_for(const Task& task) const { return scheduler_->has_time_for(task); }
void WorkerPool::submit(const TaskPtr& task) { scheduler_->submit(task); }
void WorkerPool::cancel(const TaskPtr& task) { scheduler_->cancel(*task); }
std::size_t WorkerPool::waiting(Lane lane) const { return scheduler_->waiting(lane); }
Refusal WorkerPool::overloaded(Lane lane) const { return scheduler_->overloaded(lane); }

}  // namespace pairgate::service
