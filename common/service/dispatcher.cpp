#include "service/dispatcher.hpp"

#include <thread>
#include <utility>

#include "callers/grants.hpp"
#include "telemetry/log.hpp"

namespace pairgate::service {
namespace {

using Code = Refusal::Code;
using telemetry::Level;

// What a job may hold beyond its plan. It also bounds how many calls can wait.
constexpr std::size_t call_overhead_bytes = 16 << 10;
constexpr std::chrono::milliseconds starting_retry_hint{250};

// A refusal's "cause" is for the operator: it may name files.
Refusal without_cause(const Method& method, const Refusal& refusal) {
  Refusal::Metadata metadata = refusal.metadata();
  if (const auto cause = metadata.extract("cause")) {
    log(Level::error, "a call failed",
        {{"method", method.name}, {"reason", refusal.reason()}, {"cause", cause.mapped()}});
  }
  return {refusal.code(), refusal.reason(), refusal.what(), metadata, refusal.retry_after()};
}

Refusal refusal_for(const Method& method, const std::exception_ptr& error) {
  std::string cause = "an exception of unknown type";
  try {
    std::rethrow_exception(error);
  } catch (const Refusal& refusal) {
    return without_cause(method, refusal);
  } catch (const std::exception& fault) {
    cause = fault.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): `cause` already says so
  }
  return without_cause(method, {Code::internal,
                                "INTERNAL_ERROR",
                                "the server failed, and judged nothing; its log has the cause",
                                {{"cause", cause}}});
}

// No caller's name has a space.
std::string stranger_at(const Origin& origin) { return "address " + origin.address; }

// Runs once, and frees what it was given before anyone hears that it is done.
class Decoding final : public Job {
 public:
  Decoding(transport::Buffer bytes, std::function<void(std::string_view)> decode)
      : bytes_(std::move(bytes)), decode_(std::move(decode)) {}

  Plan plan() const override { return {.queue = Queue::decode}; }
  void run(std::size_t /*slice*/) override { decode_(bytes_.view()); }
  std::string respond() override { return {}; }

 private:
  transport::Buffer bytes_;
  std::function<void(std::string_view)> decode_;
};

}  // namespace

Dispatcher::Dispatcher(WorkerPool& pool, const Limits& limits, const callers::Registry* registry,
                       telemetry::Metrics& metrics, telemetry::AuditLog& audit,
                       Freshness* freshness)
    : pool_(pool),
      limits_(limits.shared_out()),
      metrics_(metrics),
      registry_(registry),
      audit_(audit),
      freshness_(freshness),
      meters_(metrics),
      quick_(limits_.quick_queue_bytes),
      bulk_(limits_.bulk_queue_bytes, pool.most_begun()),
      admin_(limits_.admin_queue_bytes),
      streams_(limits_.stream_queue_bytes, pool.most_begun()),
      strangers_(limits_.stranger_queue_bytes, pool.most_begun()) {
  publish_gauges(metrics);
}

void Dispatcher::publish_gauges(telemetry::Metrics& metrics) {
  for (const auto& [name, budget] :
       {std::pair("quick", &quick_), std::pair("bulk", &bulk_), std::pair("admin", &admin_),
        std::pair("stream", &streams_), std::pair("stranger", &strangers_)}) {
    metrics.gauge("pairgate_queue_bytes", "Memory held by admitted requests.",
                  [each = budget] { return static_cast<double>(each->held()); }, {{"queue", name}});
  }
  for (const auto& [name, queue] :
       {std::pair("quick", Queue::quick), std::pair("bulk", Queue::bulk),
        std::pair("admin", Queue::admin), std::pair("decode", Queue::decode)}) {
    metrics.gauge("pairgate_waiting_requests", "Requests that wait for a worker.",
                  [this, each = queue] { return static_cast<double>(pool_.waiting(each)); },
                  {{"lane", name}});
  }
}

std::optional<std::string> Dispatcher::caller_with(
    const std::optional<callers::Claim::Proof>& proof) const {
  const auto caller = callers::Claim{registry_, proof}.caller();
  return caller ? std::optional(caller->name) : std::nullopt;
}

std::shared_ptr<const callers::Caller> Dispatcher::authorize(const Method& method,
                                                             const Origin& origin) const {
  static const auto stranger = std::make_shared<const callers::Caller>();
  if (method.operation == anyone) return stranger;
  auto caller = claim_of(origin).known_caller();
  if (method.operation != any_known_caller) callers::require(*caller, method.operation);
  return caller;
}

Dispatcher::Admission Dispatcher::submit(const Method& method, const Origin& origin,
                                         std::string_view bytes,
                                         std::function<void(Outcome)> done) {
  Admission admission;
  try {
    admission = admit(method, origin, bytes, std::move(done));
    // For load, a throw would cost more than the rest.
    if (!admission.refusal) return admission;
    admission.refusal = report(method, origin, *admission.refusal);
  } catch (...) {
    admission.refusal = report(method, origin, std::current_exception());
  }
  return admission;
}

TaskPtr Dispatcher::submit_later(const Method& method, const Origin& origin,
                                 transport::Buffer bytes, std::function<void(Outcome)> done,
                                 std::function<void(Admission)> admitted) {
  const auto admission = std::make_shared<Admission>();
  auto task = std::make_shared<Task>();
  task->job = std::make_unique<Decoding>(
      std::move(bytes), [=, this, &method, &origin, done = std::move(done)](std::string_view all) {
        *admission = submit(method, origin, all, done);
      });
  task->plan = task->job->plan();
  const auto caller = method.operation == anyone ? std::nullopt : caller_with(origin.credential);
  task->caller = caller.value_or(stranger_at(origin));
  task->done = [=, this, &method, &origin, admitted = std::move(admitted)](const Outcome& outcome) {
    // A task can be cancelled while it runs, and what it admitted then stands.
    if (outcome.error && !admission->task && !admission->answer && !admission->refusal)
      admission->refusal = report(method, origin, outcome.error);
    admitted(std::move(*admission));
  };
  pool_.submit(task);
  return task;
}

Dispatcher::Admission Dispatcher::admit(const Method& method, const Origin& origin,
                                        std::string_view bytes, std::function<void(Outcome)> done) {
  Request request{method,         bytes,          authorize(method, origin), origin.peer,
                  origin.address, origin.watcher, claim_of(origin)};
  Admission admission;
  if (const auto* const answer = std::get_if<Method::Answer>(&method.handler)) {
    admission.answer = (*answer)(request);
    admission.bytes = admission.answer->size();
    meters_.count_request(method.name, "OK");
    return admission;
  }

  require_open();
  const auto task = std::make_shared<Task>();
  request.rate = rate_of(*request.caller);
  if (request.rate != 0) {
    request.charge_more = [this, caller = request.caller](std::size_t items) {
      rates_.owe(caller->name, rate_of(*caller), items, Clock::now());
      meters_.count_items(caller->name, items);
    };
  }
  task->job = std::get<Method::MakeJob>(method.handler)(request);
  if (request.is_audited == (method.audit == Audit::unaudited))
    throw std::logic_error("the handler and its row disagree about auditing");
  task->plan = task->job->plan();
  if (method.queue != Queue::by_cost) task->plan.queue = method.queue;
  const bool is_stranger = method.operation == anyone && task->plan.holder.empty();
  task->caller = task->plan.holder.empty() ? request.caller->name : task->plan.holder;
  // Honest strangers may share the address of a flood, which then leaves them the other RPCs.
  if (is_stranger) task->caller = stranger_at(origin) + ' ' + method.name;
  // A stream's deadline is for all its requests, and says nothing of how long one may wait.
  if (!method.streaming) task->deadline = origin.deadline;

  admission.bytes = task->plan.memory + call_overhead_bytes;
  Budget& budget = is_stranger ? strangers_ : budget_for(method, task->plan.queue);
  if (pool_.has_time_for(*task))
    admission.lease = budget.lease(task->caller, admission.bytes, task->plan.working_memory);
  // Again with the lease in hand, so that drain() cannot miss a request that is let in.
  require_open();
  if (!admission.lease) {
    admission.refusal = pool_.overloaded(task->plan.queue);
  } else if (method.operation != anyone) {
    admission.refusal = charge(*request.caller, task->plan.items);
  }
  if (admission.refusal) return admission;

  task->done = [this, &method, arrival = task->arrival, done = std::move(done)](Outcome outcome) {
    if (!outcome.error) {
      meters_.count_request(method.name, "OK");
      meters_.time_request(method.name,
                           std::chrono::duration<double>(Clock::now() - arrival).count());
    }
    done(std::move(outcome));
  };
  admission.task = task;
  pool_.submit(task);
  return admission;
}

void Dispatcher::require_open() const {
  const Phase phase = phase_;
  if (phase == Phase::starting) {
    throw Refusal(Code::unavailable, "STARTING", "the server is still loading its keys", {},
                  starting_retry_hint);
  }
  if (phase == Phase::draining) throw shutting_down();
}

Refusal Dispatcher::shutting_down() {
  return {Code::unavailable, "SHUTTING_DOWN", "the server is shutting down"};
}

Budget& Dispatcher::budget_for(const Method& method, Queue queue) {
  if (method.streaming) return streams_;
  if (queue == Queue::admin) return admin_;
  return queue == Queue::quick ? quick_ : bulk_;
}

std::uint32_t Dispatcher::rate_of(const callers::Caller& caller) const {
  return caller.rate_limit != 0 ? caller.rate_limit : limits_.caller_rate;
}

std::optional<Refusal> Dispatcher::charge(const callers::Caller& caller, std::size_t items) {
  const std::uint32_t rate = rate_of(caller);
  if (rate != 0 && items != 0) {
    if (const auto wait = rates_.charge(caller.name, rate, items, Clock::now()); wait.count() > 0) {
      const std::string limit = std::to_string(rate);
      return Refusal(Code::resource_exhausted, "RATE_LIMITED",
                     "this caller is limited to " + limit + " items a second", {{"limit", limit}},
                     wait);
    }
  }
  meters_.count_items(caller.name, items);
  return std::nullopt;
}

void Dispatcher::drain(std::chrono::milliseconds patience) {
  phase_ = Phase::draining;
  drain_end_ = Clock::now() + patience;
  const auto held = [this] {
    return quick_.held() + bulk_.held() + admin_.held() + streams_.held() + strangers_.held() +
           pool_.waiting(Queue::decode);
  };
  while (held() > 0 && Clock::now() < drain_end_)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

Refusal Dispatcher::report(const Method& method, const Origin& origin,
                           const std::exception_ptr& error) {
  return report(method, origin, refusal_for(method, error));
}

Refusal Dispatcher::report(const Method& method, const Origin& origin, Refusal refusal) {
  meters_.count_request(method.name, refusal.reason());
  // Strangers, and those who may be, are only counted: they must not be able to fill the disk.
  if (refusal.code() == Code::permission_denied && !refusal.metadata().contains("caller")) {
    const auto caller = claim_of(origin).caller();
    const auto key = refusal.metadata().find("key");
    audit_.record_later({.method = method.name,
                         .outcome = refusal.reason(),
                         .caller = caller ? caller->name : "",
                         .credential = claim_of(origin).credential_id(),
                         .peer = origin.peer,
                         .key = key == refusal.metadata().end() ? "" : key->second});
  }
  log(Level::debug, "a request was refused",
      {{"method", method.name}, {"reason", refusal.reason()}, {"peer", origin.peer}});
  return refusal;
}

}  // namespace pairgate::service
