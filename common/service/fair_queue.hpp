#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "service/job.hpp"

namespace pairgate::service {

using Clock = std::chrono::steady_clock;

// The encoded response, unless there is an error.
struct Outcome {
  std::exception_ptr error;
  std::string response;
};

// A job, from its arrival until its outcome.
struct Task {
  std::unique_ptr<Job> job;
  Job::Plan plan;
  std::string caller;
  // Called once, when no slice is running or ever will, and the job is gone. It must not throw.
  std::function<void(Outcome)> done;
  Clock::time_point arrival = Clock::now();
  Clock::time_point deadline = Clock::time_point::max();

  // The rest belongs to the queue and the pool.
  std::size_t started = 0;
  std::size_t running = 0;
  std::exception_ptr error{};
  bool queued = false;
  bool is_cancelled = false;
  std::list<std::shared_ptr<Task>>::iterator place{};  // while queued
};

using TaskPtr = std::shared_ptr<Task>;

// The waiting tasks of one queue, and whose turn it is. Callers take turns, a slice at a time, so
// one who sends more waits longer and delays the others no further.
class FairQueue {
 public:
  // A merged assignment costs no more, unless its first task alone does.
  static constexpr std::size_t max_merged_cost = 1024;

  // What a worker is given.
  struct Assignment {
    // One slice of one task, or several tasks that share a merger. It may be empty.
    std::vector<TaskPtr> tasks;
    std::size_t slice = 0;
    // Never started, and not worth starting any more.
    std::vector<TaskPtr> dropped;
  };

  bool empty() const { return order_.empty(); }
  std::size_t size() const { return size_; }

  // Roughly the cost of the tasks that would run before this caller's next one, or with it.
  std::size_t cost_ahead_of(const std::string& caller) const;

  void add(const TaskPtr& task);
  // Does nothing if the task is not waiting.
  void remove(Task& task);
  // A task leaves the queue with its last slice.
  Assignment take(Clock::time_point now);

 private:
  struct Backlog;
  using Order = std::list<Backlog>;

  struct Backlog {
    std::string caller;
    std::list<TaskPtr> tasks;  // never empty
    std::size_t cost = 0;
  };

  bool is_hopeless(const Task& task, Clock::time_point now) const;
  void drop(TaskPtr task, Assignment& work);
  void gather(Assignment& work, Clock::time_point now);

  Order order_;
  std::map<std::string, Order::iterator> backlogs_;
  std::size_t size_ = 0;
  std::size_t cost_ = 0;
};

}  // namespace pairgate::service
