#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "cli/verify/rows.hpp"

namespace pairgate::cli {

// Gives one verdict for each item. It is never given an empty batch.
using Worker = std::function<std::vector<Verdict>(std::span<const VerifyItem>)>;

// Verifies batches on a thread for each worker, and hands them to a sink one at a time, in their
// first order. It holds at most two batches for each worker.
//
// If a worker or the sink throws, the batches before that one are still delivered, none after it
// is, and every later call throws that exception.
class Pipeline {
 public:
  using Sink = std::function<void(const Batch&)>;

  Pipeline(std::vector<Worker> workers, Sink sink);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  // Waits for room.
  void submit(Batch batch);
  // Waits until every batch is delivered.
  void finish();
  // Throws the failure, if there has been one. Otherwise, whether a worker has nothing to do.
  bool has_idle_worker();

 private:
  struct Job {
    Batch batch;
    bool verified = false;
    std::exception_ptr failure;
  };

  void work(const Worker& worker);
  void deliver_ready_jobs(std::unique_lock<std::mutex>& lock);
  void wait_for_fewer_jobs_than(std::size_t count, std::unique_lock<std::mutex>& lock);
  void stop();

  Sink sink_;
  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable job_left_;
  std::deque<Job> jobs_;
  std::size_t started_ = 0;  // jobs at the front that a worker has taken
  bool delivering_ = false;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

}  // namespace pairgate::cli
