#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>

namespace pairgate::runtime {

// Runs tasks that are cut into slices. Tasks take turns, one slice at a time.
//
// Each lane may use `threads` workers, and there is one worker more than that. So however much work
// one lane has, the other always has a worker: a single call never waits for a large batch's slice.
class WorkerPool {
 public:
  enum class Lane { quick, bulk };

  struct Task {
    Lane lane = Lane::quick;
    std::size_t slices = 1;  // at least one
    // Slices run in parallel.
    std::function<void(std::size_t slice)> run;
    // Called once, when no slice is running or ever will, and never from within submit(). It gets
    // null if all ran, or else the first slice's exception, or Cancelled. It must not throw.
    std::function<void(const std::exception_ptr& error)> done;
  };

  struct Cancelled : std::exception {};

  struct Entry;
  using Ticket = std::weak_ptr<Entry>;

  explicit WorkerPool(std::size_t threads);
  // Waits for the tasks that remain.
  ~WorkerPool();

  std::size_t threads() const { return threads_; }
  std::size_t workers() const { return threads_ + 1; }

  Ticket submit(Task task);
  // Drops the slices that have not started. If none is running, `done` is called from here.
  void cancel(const Ticket& ticket);

 private:
  class Scheduler;
  std::size_t threads_;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace pairgate::runtime
