#include "runtime/worker_pool.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <list>
#include <mutex>
#include <utility>

namespace pairgate::runtime {

struct WorkerPool::Entry {
  Task task;
  std::size_t started = 0;
  std::size_t running = 0;
  std::exception_ptr error;
  bool queued = true;
  std::list<std::shared_ptr<Entry>>::iterator place;  // while queued
};

// Asio's own queue is first in, first out, and has no way to drop work. So tasks wait here, and a
// slice is posted only when a worker is free for it.
class WorkerPool::Scheduler {
 public:
  Scheduler(std::size_t lane_limit, std::size_t workers)
      : lane_limit_(lane_limit), workers_(workers), threads_(workers) {}
  ~Scheduler() { threads_.join(); }

  void submit(const std::shared_ptr<Entry>& entry) {
    const std::scoped_lock lock(mutex_);
    auto& waiting = queue_of(*entry).waiting;
    entry->place = waiting.insert(waiting.end(), entry);
    start_slices();
  }

  void cancel(Entry& entry) {
    std::unique_lock lock(mutex_);
    if (!entry.queued) return;
    entry.error = std::make_exception_ptr(Cancelled());
    unqueue(entry);
    if (entry.running > 0) return;
    lock.unlock();
    entry.task.done(entry.error);
  }

 private:
  struct Queue {
    std::list<std::shared_ptr<Entry>> waiting;
    std::size_t running = 0;
  };

  Queue& queue_of(const Entry& entry) { return entry.task.lane == Lane::quick ? quick_ : bulk_; }

  void unqueue(Entry& entry) {
    if (std::exchange(entry.queued, false)) queue_of(entry).waiting.erase(entry.place);
  }

  // Of the lanes that can start a slice, the one that is running fewer.
  Queue* next_queue() {
    Queue* best = nullptr;
    for (Queue* queue : {&quick_, &bulk_}) {
      const bool can_start = !queue->waiting.empty() && queue->running < lane_limit_;
      if (can_start && (best == nullptr || queue->running < best->running)) best = queue;
    }
    return best;
  }

  void start_slices() {
    while (quick_.running + bulk_.running < workers_) {
      Queue* const queue = next_queue();
      if (queue == nullptr) return;

      const std::shared_ptr<Entry> entry = queue->waiting.front();
      const std::size_t slice = entry->started++;
      queue->waiting.splice(queue->waiting.end(), queue->waiting, entry->place);
      if (entry->started == entry->task.slices) unqueue(*entry);

      ++queue->running;
      ++entry->running;
      boost::asio::post(threads_, [this, entry, slice] { run(*entry, slice); });
    }
  }

  void run(Entry& entry, std::size_t slice) {
    std::exception_ptr error;
    try {
      entry.task.run(slice);
    } catch (...) {
      error = std::current_exception();
    }

    std::unique_lock lock(mutex_);
    --queue_of(entry).running;
    --entry.running;
    if (error && !entry.error) {
      entry.error = error;
      unqueue(entry);
    }
    const bool last = !entry.queued && entry.running == 0;
    start_slices();
    lock.unlock();
    if (last) entry.task.done(entry.error);
  }

  std::size_t lane_limit_;
  std::size_t workers_;
  std::mutex mutex_;
  Queue quick_;
  Queue bulk_;
  boost::asio::thread_pool threads_;
};

WorkerPool::WorkerPool(std::size_t threads)
    : threads_(threads), scheduler_(std::make_unique<Scheduler>(threads, workers())) {}

WorkerPool::~WorkerPool() = default;

WorkerPool::Ticket WorkerPool::submit(Task task) {
  const auto entry = std::make_shared<Entry>();
  entry->task = std::move(task);
  scheduler_->submit(entry);
  return entry;
}

void WorkerPool::cancel(const Ticket& ticket) {
  if (const auto entry = ticket.lock()) scheduler_->cancel(*entry);
}

}  // namespace pairgate::runtime
