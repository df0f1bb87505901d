#include "service/worker_pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "service/batch_thread.hpp"
#include "service/pace.hpp"
#include "service/rota.hpp"

namespace pairgate::service {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds shortest_retry_hint{20};
constexpr milliseconds longest_retry_hint{2000};
constexpr milliseconds gate_interval{5};
// This bounds how long a commit keeps the store from others.
constexpr std::size_t full_commit_items = 16'384;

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

std::exception_ptr cancellation() {
  return std::make_exception_ptr(
      Refusal(Refusal::Code::cancelled, "CANCELLED", "the call was cancelled"));
}

std::vector<Job*> jobs_of(const std::vector<TaskPtr>& tasks) {
  std::vector<Job*> jobs;
  jobs.reserve(tasks.size());
  for (const TaskPtr& task : tasks) jobs.push_back(task->job.get());
  return jobs;
}

std::exception_ptr perform(const FairQueue::Assignment& assignment) {
  try {
    if (assignment.tasks.size() == 1) {
      assignment.tasks.front()->job->run(assignment.slice);
    } else if (!assignment.tasks.empty()) {
      assignment.tasks.front()->plan.merger(jobs_of(assignment.tasks));
    }
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

std::size_t commit_size(const std::deque<TaskPtr>& waiting) {
  std::size_t count = 0;
  for (std::size_t items = 0; count < waiting.size() && items < full_commit_items; ++count) {
    if (waiting[count]->plan.committer != waiting.front()->plan.committer) break;
    items += waiting[count]->plan.items;
  }
  return count;
}

// Group commit. If it fails, they all do.
void commit(const std::vector<TaskPtr>& tasks) {
  try {
    tasks.front()->plan.committer(jobs_of(tasks));
  } catch (...) {
    for (const TaskPtr& task : tasks) task->error = std::current_exception();
  }
  for (const TaskPtr& task : tasks) finish(*task);
}

}  // namespace

// Asio's own queue is first in, first out, and has no way to drop work. So tasks wait here, and
// Asio only wakes a worker, when the rota has a turn for one. That worker takes its turn when it
// wakes, so the turn holds whatever has arrived by then.
class WorkerPool::Scheduler {
 public:
  explicit Scheduler(std::size_t threads) : threads_(threads), rota_(threads) {}
  ~Scheduler() { workers_.join(); }

  bool has_time_for(const Task& task) {
    if (!task.plan.merger) return true;
    const std::scoped_lock lock(mutex_);
    const Queue queue = task.plan.queue;
    return state_of(queue).pace.allows(rota_[queue].cost_ahead_of(task.caller), threads_,
                                       task.deadline - task.arrival);
  }

  void submit(const TaskPtr& task) {
    const std::scoped_lock lock(mutex_);
    enqueue(task);
  }

  void cancel(Task& task) {
    std::unique_lock lock(mutex_);
    const auto is_it = [&](const TaskPtr& each) { return each.get() == &task; };
    task.is_cancelled = true;
    if (!task.queued && std::erase_if(at_gates_, is_it) == 0) return;
    task.error = cancellation();
    rota_[task.plan.queue].remove(task);
    if (task.running > 0) return;
    lock.unlock();
    finish(task);
  }

  std::size_t waiting(Queue queue) {
    const std::scoped_lock lock(mutex_);
    return rota_[queue].size();
  }

  Refusal overloaded(Queue queue) {
    const auto wait = std::chrono::duration_cast<milliseconds>(state_of(queue).latest_wait.load());
    return {Refusal::Code::resource_exhausted,
            "OVERLOADED",
            "the server is overloaded",
            {},
            std::clamp(wait, shortest_retry_hint, longest_retry_hint)};
  }

 private:
  struct QueueState {
    Pace pace;
    std::atomic<Clock::duration> latest_wait{};
  };

  QueueState& state_of(Queue queue) { return queues_[static_cast<std::size_t>(queue)]; }

  void enqueue(const TaskPtr& task) {
    if (task->plan.gate && !*task->plan.gate) {
      at_gates_.push_back(task);
      if (!std::exchange(watches_gates_, true)) watch_gates();
      return;
    }
    rota_[task->plan.queue].add(task);
    wake_worker();
  }

  void watch_gates() {
    gate_timer_.expires_after(gate_interval);
    gate_timer_.async_wait([this](const boost::system::error_code& /*never*/) {
      const std::scoped_lock lock(mutex_);
      std::erase_if(at_gates_, [this](const TaskPtr& task) {
        if (!*task->plan.gate) return false;
        task->arrival = Clock::now();  // that wait was no sign of overload
        rota_[task->plan.queue].add(task);
        return true;
      });
      wake_worker();
      watches_gates_ = !at_gates_.empty();
      if (watches_gates_) watch_gates();
    });
  }

  // It wakes the next in its turn.
  void wake_worker() {
    if (is_waking_ || !rota_.has_turn(Clock::now())) return;
    is_waking_ = true;
    // One thread is kept free to watch the gates.
    if (std::min(++awake_, rota_.max_workers()) >= first_threads_ + later_threads_.size())
      add_thread();
    boost::asio::post(workers_, [this] {
      if (const std::optional<Rota::Turn> turn = begin_turn()) work(*turn);
      --awake_;
    });
  }

  // Most servers never need all that the rota allows, and each has a stack.
  void add_thread() try {
    later_threads_.emplace_back([this] { workers_.attach(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the turn waits for another
  }

  void work(const Rota::Turn& turn) {
    const FairQueue::Assignment& assignment = turn.work;
    if (!assignment.dropped.empty()) {
      const std::exception_ptr refusal = std::make_exception_ptr(overloaded(turn.queue));
      for (const TaskPtr& task : assignment.dropped) {
        task->error = refusal;
        finish(*task);
      }
    }
    const Clock::time_point start = Clock::now();
    const std::exception_ptr error = perform(assignment);
    std::vector<TaskPtr> to_commit;
    for (TaskPtr& task : end_turn(turn, error, Clock::now() - start)) {
      if (!task->error && begin_next_round(task)) continue;
      if (task->plan.committer && !task->error) {
        to_commit.push_back(std::move(task));
      } else {
        finish(*task);
      }
    }
    commits_.add(std::move(to_commit));
  }

  bool begin_next_round(const TaskPtr& task) {
    std::size_t slices = 0;
    try {
      slices = task->job->next_round();
    } catch (...) {
      task->error = std::current_exception();
    }
    if (slices == 0) return false;
    const std::scoped_lock lock(mutex_);
    if (task->is_cancelled) {
      task->error = cancellation();
      return false;
    }
    task->plan.slices += slices;
    task->plan.merger = nullptr;
    enqueue(task);
    return true;
  }

  std::optional<Rota::Turn> begin_turn() {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    is_waking_ = false;
    std::optional<Rota::Turn> turn = rota_.begin(now);
    if (!turn) return turn;
    const FairQueue::Assignment& assignment = turn->work;
    for (const TaskPtr& task : assignment.tasks) ++task->running;
    if (!assignment.tasks.empty() && assignment.slice == 0)
      state_of(turn->queue).latest_wait = now - assignment.tasks[0]->arrival;
    wake_worker();
    return turn;
  }

  // Returns the tasks whose round is now over.
  std::vector<TaskPtr> end_turn(const Rota::Turn& turn, const std::exception_ptr& error,
                                Clock::duration time) {
    const std::scoped_lock lock(mutex_);
    std::vector<TaskPtr> over;
    std::size_t merged_cost = 0;
    for (const TaskPtr& task : turn.work.tasks) {
      if (task->plan.merger) merged_cost += task->plan.cost;
      if (error && !task->error) {
        task->error = error;
        rota_[turn.queue].remove(*task);
      }
      if (--task->running == 0 && !task->queued) over.push_back(task);
    }
    state_of(turn.queue).pace.record(merged_cost, time);
    rota_.end(turn, time, Clock::now());
    wake_worker();
    return over;
  }

  std::size_t threads_;
  std::mutex mutex_;
  Rota rota_;
  bool is_waking_ = false;  // a worker has yet to take its turn
  std::array<QueueState, queue_count> queues_;
  BatchThread<TaskPtr> commits_{commit, commit_size};
  std::vector<TaskPtr> at_gates_;
  bool watches_gates_ = false;
  std::atomic<std::size_t> awake_ = 0;
  std::size_t first_threads_ = threads_ + 2;
  boost::asio::thread_pool workers_{first_threads_};
  std::vector<std::jthread> later_threads_;
  boost::asio::steady_timer gate_timer_{workers_};
};

WorkerPool::WorkerPool(std::size_t threads)
    : threads_(threads), scheduler_(std::make_unique<Scheduler>(threads)) {}

WorkerPool::~WorkerPool() = default;

bool WorkerPool::has_time_for(const Task& task) const { return scheduler_->has_time_for(task); }
void WorkerPool::submit(const TaskPtr& task) { scheduler_->submit(task); }
void WorkerPool::cancel(const TaskPtr& task) { scheduler_->cancel(*task); }
std::size_t WorkerPool::waiting(Queue queue) const { return scheduler_->waiting(queue); }
Refusal WorkerPool::overloaded(Queue queue) const { return scheduler_->overloaded(queue); }

}  // namespace pairgate::service
