#include "cli/verify/pipeline.hpp"

namespace pairgate::cli {
namespace {

template <class Action>
std::exception_ptr failure_of(const Action& action) {
  try {
    action();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

Pipeline::Pipeline(std::vector<Worker> workers, Sink sink) : sink_(std::move(sink)) {
  try {
    for (Worker& worker : workers)
      threads_.emplace_back([this, own_worker = std::move(worker)] { work(own_worker); });
  } catch (...) {
    stop();
    throw;
  }
}

Pipeline::~Pipeline() { stop(); }

void Pipeline::submit(Batch batch) {
  std::unique_lock lock(mutex_);
  wait_for_fewer_jobs_than(2 * threads_.size(), lock);
  jobs_.emplace_back().batch = std::move(batch);
  work_arrived_.notify_one();
}

void Pipeline::finish() {
  std::unique_lock lock(mutex_);
  wait_for_fewer_jobs_than(1, lock);
}

bool Pipeline::has_idle_worker() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return jobs_.size() < threads_.size();
}

void Pipeline::wait_for_fewer_jobs_than(std::size_t count, std::unique_lock<std::mutex>& lock) {
  job_left_.wait(lock, [&] { return failure_ || jobs_.size() < count; });
  if (failure_) std::rethrow_exception(failure_);
}

void Pipeline::work(const Worker& worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [&] { return stopping_ || started_ < jobs_.size(); });
    if (stopping_) return;
    Job& job = jobs_[started_++];
    lock.unlock();
    job.failure = failure_of([&] {
      if (!job.batch.items.empty()) job.batch.settle(worker(job.batch.items));
    });
    lock.lock();
    job.verified = true;
    if (job.failure) stopping_ = true;  // the jobs before it have all started
    if (!delivering_) deliver_ready_jobs(lock);
  }
}

void Pipeline::deliver_ready_jobs(std::unique_lock<std::mutex>& lock) {
  delivering_ = true;
  while (!failure_ && !jobs_.empty() && jobs_.front().verified) {
    Job& job = jobs_.front();
    lock.unlock();
    if (!job.failure) job.failure = failure_of([&] { sink_(job.batch); });
    job.batch = {};
    lock.lock();
    failure_ = job.failure;
    if (failure_) stopping_ = true;
    jobs_.pop_front();
    --started_;
    job_left_.notify_one();
  }
  delivering_ = false;
}

void Pipeline::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  work_arrived_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

}  // namespace pairgate::cli
