#include "service/worker_pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <mutex>
#include <utility>

#include "service/batch_thread.hpp"
#include "service/pace.hpp"

namespace pairgate::service {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds shortest_retry_hint{20};
constexpr milliseconds longest_retry_hint{2000};
constexpr milliseconds gate_interval{5};
// This bounds how long a commit keeps the store from others.
constexpr std::size_t full_commit_items = 16'384;
constexpr std::size_t workers_per_decoder = 4;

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
// Asio is given only the name of a queue, when a worker is free for it. That worker takes its
// assignment when it wakes, so the assignment holds whatever has arrived by then.
class WorkerPool::Scheduler {
 public:
  explicit Scheduler(std::size_t threads) : threads_(threads), workers_(threads + 2 + decoders_) {}
  ~Scheduler() { workers_.join(); }

  bool has_time_for(const Task& task) {
    if (!task.plan.merger) return true;
    const std::scoped_lock lock(mutex_);
    const QueueState& state = state_of(task.plan.queue);
    return state.pace.allows(state.tasks.cost_ahead_of(task.caller), threads_,
                             task.deadline - task.arrival);
  }

  void submit(const TaskPtr& task) {
    const std::scoped_lock lock(mutex_);
    if (task->plan.gate && !*task->plan.gate) {
      at_gates_.push_back(task);
      if (!std::exchange(watches_gates_, true)) watch_gates();
      return;
    }
    state_of(task->plan.queue).tasks.add(task);
    wake_workers();
  }

  void cancel(Task& task) {
    std::unique_lock lock(mutex_);
    const auto is_it = [&](const TaskPtr& each) { return each.get() == &task; };
    task.is_cancelled = true;
    if (!task.queued && std::erase_if(at_gates_, is_it) == 0) return;
    task.error = cancellation();
    state_of(task.plan.queue).tasks.remove(task);
    if (task.running > 0) return;
    lock.unlock();
    finish(task);
  }

  std::size_t waiting(Queue queue) {
    const std::scoped_lock lock(mutex_);
    return state_of(queue).tasks.size();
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
    FairQueue tasks;
    Pace pace;
    std::size_t workers = 0;
    bool waking = false;  // one of them has yet to take its assignment
    std::atomic<Clock::duration> latest_wait{};
  };

  QueueState& state_of(Queue queue) { return queues_[static_cast<std::size_t>(queue)]; }

  void watch_gates() {
    gate_timer_.expires_after(gate_interval);
    gate_timer_.async_wait([this](const boost::system::error_code& /*never*/) {
      const std::scoped_lock lock(mutex_);
      std::erase_if(at_gates_, [this](const TaskPtr& task) {
        if (!*task->plan.gate) return false;
        task->arrival = Clock::now();  // that wait was no sign of overload
        state_of(task->plan.queue).tasks.add(task);
        return true;
      });
      wake_workers();
      watches_gates_ = !at_gates_.empty();
      if (watches_gates_) watch_gates();
    });
  }

  bool may_grow(Queue queue) {
    const std::size_t own = state_of(queue).workers;
    if (queue == Queue::admin) return own == 0;
    if (queue == Queue::decode) return own < decoders_;
    return own < threads_ &&
           state_of(Queue::quick).workers + state_of(Queue::bulk).workers <= threads_;
  }

  // Of the two queues that share workers, the one that has fewer is asked first.
  void wake_workers() {
    std::array order{Queue::quick, Queue::bulk, Queue::admin, Queue::decode};
    if (state_of(Queue::bulk).workers < state_of(Queue::quick).workers)
      std::swap(order[0], order[1]);
    for (const Queue queue : order) {
      QueueState& state = state_of(queue);
      if (state.tasks.empty() || state.waking || !may_grow(queue)) continue;
      state.waking = true;
      ++state.workers;
      boost::asio::post(workers_, [this, queue] { work(queue); });
    }
  }

  void work(Queue queue) {
    const FairQueue::Assignment assignment = begin_work(state_of(queue));
    if (!assignment.dropped.empty()) {
      const std::exception_ptr refusal = std::make_exception_ptr(overloaded(queue));
      for (const TaskPtr& task : assignment.dropped) {
        task->error = refusal;
        finish(*task);
      }
    }
    const Clock::time_point start = Clock::now();
    const std::exception_ptr error = perform(assignment);
    std::vector<TaskPtr> to_commit;
    for (TaskPtr& task : end_work(state_of(queue), assignment, error, Clock::now() - start)) {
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
    state_of(task->plan.queue).tasks.add(task);
    wake_workers();
    return true;
  }

  FairQueue::Assignment begin_work(QueueState& state) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    FairQueue::Assignment assignment = state.tasks.take(now);
    for (const TaskPtr& task : assignment.tasks) ++task->running;
    if (!assignment.tasks.empty() && assignment.slice == 0)
      state.latest_wait = now - assignment.tasks[0]->arrival;
    state.waking = false;
    wake_workers();
    return assignment;
  }

  // Returns the tasks that are now over.
  std::vector<TaskPtr> end_work(QueueState& state, const FairQueue::Assignment& assignment,
                                const std::exception_ptr& error, Clock::duration time) {
    const std::scoped_lock lock(mutex_);
    std::vector<TaskPtr> over;
    std::size_t merged_cost = 0;
    for (const TaskPtr& task : assignment.tasks) {
      if (task->plan.merger) merged_cost += task->plan.cost;
      if (error && !task->error) {
        task->error = error;
        state.tasks.remove(*task);
      }
      if (--task->running == 0 && !task->queued) over.push_back(task);
    }
    state.pace.record(merged_cost, time);
    --state.workers;
    wake_workers();
    return over;
  }

  std::size_t threads_;
  std::size_t decoders_ = (threads_ + workers_per_decoder - 1) / workers_per_decoder;
  std::mutex mutex_;
  std::array<QueueState, queue_count> queues_;
  BatchThread<TaskPtr> commits_{commit, commit_size};
  std::vector<TaskPtr> at_gates_;
  bool watches_gates_ = false;
  boost::asio::thread_pool workers_;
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
