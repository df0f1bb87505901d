#include "runtime/dispatcher.hpp"

#include <spdlog/spdlog.h>

#include <thread>
#include <utility>

#include "wire/text.hpp"

namespace pairgate::runtime {
namespace {

// What gRPC holds for a call, beyond its request.
constexpr std::size_t call_overhead_bytes = 8 << 10;
constexpr std::size_t max_logged_bytes = 400;

// The job is destroyed here, so that its memory is free before anyone hears that it is done.
Dispatcher::Outcome outcome_of(std::unique_ptr<Job> job, const std::exception_ptr& error) {
  if (error) return {status_of(error), {}};
  try {
    return {grpc::Status::OK, job->respond()};
  } catch (...) {
    return {status_of(std::current_exception()), {}};
  }
}

}  // namespace

Dispatcher::Dispatcher(WorkerPool& pool, const Capacities& capacities)
    : pool_(pool), quick_(capacities.quick), bulk_(capacities.bulk), streams_(capacities.streams) {}

Dispatcher::Admission Dispatcher::submit(std::unique_ptr<Job> job, Origin origin,
                                         std::function<void(Outcome)> done) {
  WorkerPool::Task task{.lane = job->lane(), .slices = job->slices(), .run = {}, .done = {}};
  Budget& call_budget = task.lane == WorkerPool::Lane::quick ? quick_ : bulk_;
  const std::size_t bytes = job->memory() + call_overhead_bytes;
  Budget::Lease lease = (origin == Origin::stream ? streams_ : call_budget).lease(bytes);
  // Checked with the lease in hand, so that drain() cannot miss a request that is let in.
  if (draining_)
    throw CallError(grpc::UNAVAILABLE, {"SHUTTING_DOWN"}, "the server is shutting down");
  if (!lease) {
    throw CallError(grpc::RESOURCE_EXHAUSTED, {"OVERLOADED"},
                    "the server's queue is full; wait, and send the request again");
  }

  const auto owner = std::make_shared<std::unique_ptr<Job>>(std::move(job));
  task.run = [owner](std::size_t slice) { (*owner)->run(slice); };
  task.done = [owner, done = std::move(done)](const std::exception_ptr& error) {
    Outcome outcome = outcome_of(std::move(*owner), error);
    done(std::move(outcome));
  };
  return {std::move(lease), bytes, pool_.submit(std::move(task))};
}

void Dispatcher::drain(std::chrono::milliseconds patience) {
  draining_ = true;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const auto idle = [this] { return quick_.unused() && bulk_.unused() && streams_.unused(); };
  while (!idle() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

grpc::Status status_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const CallError& refusal) {
    return refusal.status();
  } catch (const WorkerPool::Cancelled&) {
    return grpc::Status::CANCELLED;
  } catch (const std::exception& fault) {
    spdlog::error("a call failed: {}", wire::printable(fault.what(), max_logged_bytes));
  } catch (...) {
    spdlog::error("a call failed with an exception of unknown type");
  }
  return wire::error_status(grpc::INTERNAL, {"INTERNAL_ERROR"},
                            "the server failed, and judged nothing; its log has the cause");
}

}  // namespace pairgate::runtime
