#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include "refusal/refusal.hpp"
#include "service/fair_queue.hpp"

namespace pairgate::service {

// Runs tasks, in the turns that a Rota gives. Commits have a thread of their own.
class WorkerPool {
 public:
  explicit WorkerPool(std::size_t threads);
  // Waits for the tasks that remain.
  ~WorkerPool();

  std::size_t threads() const { return threads_; }
  // Of one caller's tasks in a queue, those that can have begun and not ended: the ones that run,
  // the ones that wait near the front, and as many that were let past those.
  std::size_t most_begun() const { return 2 * threads_ + 2 * FairQueue::tasks_let_past + 1; }

  // False if the task would be merged with so much that it would end past its deadline.
  bool has_time_for(const Task& task) const;
  // Never calls the task's `done` from here. Its outcome has the first slice's exception, if any.
  void submit(const TaskPtr& task);
  // Drops the slices that have not started, and any later round. If none is running, `done` is
  // called from here.
  void cancel(const TaskPtr& task);

  std::size_t waiting(Queue queue) const;
  // With a hint to come back after as long as this queue's latest task waited.
  Refusal overloaded(Queue queue) const;

 private:
  class Scheduler;
  std::size_t threads_;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace pairgate::service
