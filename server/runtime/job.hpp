#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/status.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "runtime/worker_pool.hpp"
#include "wire/error_info.hpp"

namespace pairgate::runtime {

// Ends a call with this status. Any other exception from a job is logged, and reported as INTERNAL.
class CallError : public std::runtime_error {
 public:
  CallError(grpc::StatusCode code, const wire::ErrorInfo& info, const std::string& message)
      : std::runtime_error(message), status_(wire::error_status(code, info, message)) {}

  const grpc::Status& status() const { return status_; }

 private:
  grpc::Status status_;
};

// The work for one decoded request.
class Job {
 public:
  virtual ~Job() = default;

  virtual WorkerPool::Lane lane() const = 0;
  virtual std::size_t slices() const = 0;
  // Roughly the bytes that it holds while it waits.
  virtual std::size_t memory() const = 0;

  // On workers, as WorkerPool::Task describes.
  virtual void run(std::size_t slice) = 0;
  // On a worker, after every slice has run.
  virtual grpc::ByteBuffer respond() = 0;
};

// Decodes a request and checks its limits. It runs on a gRPC thread, so it must not compute.
using JobFactory = std::function<std::unique_ptr<Job>(const grpc::ByteBuffer& request)>;

}  // namespace pairgate::runtime
