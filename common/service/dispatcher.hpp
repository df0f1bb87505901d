#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "callers/claim.hpp"
#include "refusal/refusal.hpp"
#include "service/budget.hpp"
#include "service/freshness.hpp"
#include "service/limits.hpp"
#include "service/meters.hpp"
#include "service/method.hpp"
#include "service/rate_limiter.hpp"
#include "service/worker_pool.hpp"
#include "transport/buffer.hpp"

namespace pairgate::service {

// What the transport knows of a call.
struct Origin {
  std::optional<callers::Claim::Proof> credential;
  std::string peer;
  Clock::time_point deadline = Clock::time_point::max();
  std::weak_ptr<Watcher> watcher{};
  std::string address{};  // the peer's, as limits count it
};

// The one way from a call to a service: it finds the caller, checks the grant, the rate and the
// room in the queue, and hands the job to the workers.
class Dispatcher {
 public:
  // Keep it until the task has its outcome.
  struct Admission {
    Budget::Lease lease{nullptr, {}};
    std::size_t bytes = 0;
    // Exactly one of these is set.
    TaskPtr task;
    std::optional<std::string> answer;  // the response, given at once
    std::optional<Refusal> refusal;     // already reported
  };

  // With no registry, every call is allowed. It refuses every job until open(). `freshness` is
  // null unless other replicas share the database.
  Dispatcher(WorkerPool& pool, const Limits& limits, const callers::Registry* registry,
             telemetry::Metrics& metrics, telemetry::AuditLog& audit,
             Freshness* freshness = nullptr);

  void open() { phase_ = Phase::open; }
  // Refuses every job from now on, and waits until the admitted ones are answered, or for
  // `patience`.
  void drain(std::chrono::milliseconds patience);
  Clock::time_point drain_end() const { return drain_end_; }

  // What a request must wait for before it is authorized, if anything.
  Freshness* freshness_for(const Method& method) const {
    return method.uses_records ? freshness_ : nullptr;
  }
  // The name of the caller who has this credential, if one has.
  std::optional<std::string> caller_with(const std::optional<callers::Claim::Proof>& proof) const;
  // Throws unless the caller is known, and granted the method's operation.
  std::shared_ptr<const callers::Caller> authorize(const Method& method,
                                                   const Origin& origin) const;
  // Authorizes again, so that a revocation stops a stream too. If the admission has a task, `done`
  // is called exactly once, and never from within this call.
  Admission submit(const Method& method, const Origin& origin, std::string_view bytes,
                   std::function<void(Outcome)> done);
  // The same on a worker, in its sender's turn. `admitted` is called exactly once, as `done` is.
  // The returned task is the decoding alone. The origin must last until then.
  TaskPtr submit_later(const Method& method, const Origin& origin, transport::Buffer bytes,
                       std::function<void(Outcome)> done, std::function<void(Admission)> admitted);
  // May call `done` from here.
  void cancel(const TaskPtr& task) { pool_.cancel(task); }

  // What to tell the caller about an exception. It is counted, and logged or audited if need be.
  Refusal report(const Method& method, const Origin& origin, const std::exception_ptr& error);
  Refusal report(const Method& method, const Origin& origin, Refusal refusal);

  // Reading ahead gives way to the first requests of the caller's other streams.
  bool may_read_ahead(const std::string& caller) const { return streams_.is_roomy(caller); }
  // For a call that must make room for others.
  Refusal overloaded() const { return pool_.overloaded(Queue::decode); }
  static Refusal shutting_down();

  std::size_t threads() const { return pool_.threads(); }
  const Limits& limits() const { return limits_; }
  telemetry::Metrics& metrics() const { return metrics_; }

 private:
  enum class Phase { starting, open, draining };

  callers::Claim claim_of(const Origin& origin) const { return {registry_, origin.credential}; }
  Admission admit(const Method& method, const Origin& origin, std::string_view bytes,
                  std::function<void(Outcome)> done);
  void require_open() const;
  Budget& budget_for(const Method& method, Queue queue);
  std::uint32_t rate_of(const callers::Caller& caller) const;
  std::optional<Refusal> charge(const callers::Caller& caller, std::size_t items);
  void publish_gauges(telemetry::Metrics& metrics);

  WorkerPool& pool_;
  Limits limits_;
  telemetry::Metrics& metrics_;
  const callers::Registry* registry_;
  telemetry::AuditLog& audit_;
  Freshness* freshness_;
  Meters meters_;
  RateLimiter rates_;
  Budget quick_;
  Budget bulk_;
  Budget admin_;
  Budget streams_;
  Budget strangers_;
  Clock::time_point drain_end_;
  std::atomic<Phase> phase_ = Phase::starting;
};

}  // namespace pairgate::service
