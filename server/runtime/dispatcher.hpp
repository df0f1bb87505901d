#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/status.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>

#include "runtime/budget.hpp"
#include "runtime/job.hpp"
#include "runtime/worker_pool.hpp"

namespace pairgate::runtime {

// Admits requests to the worker pool, or refuses them.
class Dispatcher {
 public:
  // In bytes. Each kind of request has its own, so that a flood of one gets no other refused.
  struct Capacities {
    std::size_t quick = 16 << 20;
    std::size_t bulk = 128 << 20;
    std::size_t streams = 256 << 20;
  };

  enum class Origin { call, stream };

  struct Outcome {
    grpc::Status status;
    grpc::ByteBuffer response;  // if the status is OK
  };

  // Keep it until the response is written: a caller who reads none must run out of budget.
  struct Admission {
    Budget::Lease lease;
    std::size_t bytes = 0;
    WorkerPool::Ticket ticket;
  };

  Dispatcher(WorkerPool& pool, const Capacities& capacities);

  // Either throws, or calls `done` exactly once, and never from within this call.
  Admission submit(std::unique_ptr<Job> job, Origin origin, std::function<void(Outcome)> done);
  // May call `done` from here.
  void cancel(const WorkerPool::Ticket& ticket) { pool_.cancel(ticket); }

  // Refuses every request from now on, and waits until the admitted ones are answered, or for
  // `patience`.
  void drain(std::chrono::milliseconds patience);

  std::size_t threads() const { return pool_.threads(); }

 private:
  WorkerPool& pool_;
  Budget quick_;
  Budget bulk_;
  Budget streams_;
  std::atomic<bool> draining_ = false;
};

// What to tell the caller about an exception. An unexpected one is logged.
grpc::Status status_of(const std::exception_ptr& error);

}  // namespace pairgate::runtime
