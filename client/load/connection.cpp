// This uses a completion queue. gRPC 1.51's callback API sleeps when idle, for up to 100 ms, which
// would pass for the server's latency.
#include "load/connection.hpp"

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <list>
#include <mutex>

#include "base/numbers.hpp"
#include "pairgate/v1/verification.pb.h"
#include "sdk/connection.hpp"

namespace pairgate::load {
namespace {

// A VerifyResponse has the bytes of a BatchVerifyResponse with one verdict.
using Response = v1::BatchVerifyResponse;
static_assert(int{v1::VerifyResponse::kVerdictFieldNumber} == int{Response::kVerdictsFieldNumber});

// gRPC keeps pointers to these.
const std::string single_method = "/pairgate.v1.VerificationService/Verify";
const std::string batch_method = "/pairgate.v1.VerificationService/BatchVerify";

struct Pending {
  Call call;
  std::list<Pending>::iterator place;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> reader;
  Response response;
  grpc::Status status;
};

ClientOptions without_retries(ClientOptions options) {
  options.retry_timeout = {};
  return options;
}

// Nothing is copied. gRPC may hold the bytes for longer than the call lasts, so it shares them.
grpc::ByteBuffer body_of(const Requests& requests, const Call& call) {
  using Owner = std::shared_ptr<const void>;
  std::vector<grpc::Slice> slices;
  for (const std::string_view part : requests.body(call.first, call.size)) {
    if (part.empty()) continue;
    slices.emplace_back(
        const_cast<char*>(part.data()), part.size(),
        [](void* owner) { delete static_cast<Owner*>(owner); }, new Owner(requests.owner()));
  }
  return {slices.data(), slices.size()};
}

}  // namespace

struct Connection::State {
  explicit State(const ClientOptions& options) : connection(without_retries(options)) {}

  sdk::Connection connection;
  ServerInfo server = connection.fetch_info();
  grpc::TemplatedGenericStub<grpc::ByteBuffer, Response> stub{connection.channel()};
  grpc::CompletionQueue queue;
  std::mutex mutex;
  std::list<Pending> pending;
};

Connection::Connection(const ClientOptions& options) : state_(std::make_unique<State>(options)) {}
Connection::~Connection() = default;

const std::string& Connection::address() const { return state_->connection.endpoint().server; }
const ServerInfo& Connection::server() const { return state_->server; }

void Connection::send(const Requests& requests, const Call& call, Clock::time_point deadline) {
  std::unique_lock lock(state_->mutex);
  Pending& pending = state_->pending.emplace_front();
  pending.place = state_->pending.begin();
  pending.call = call;
  lock.unlock();

  state_->connection.authorize(pending.context);
  pending.context.set_deadline(std::chrono::system_clock::now() + (deadline - Clock::now()));
  pending.reader =
      state_->stub.PrepareUnaryCall(&pending.context, call.size == 1 ? single_method : batch_method,
                                    body_of(requests, call), &state_->queue);
  pending.reader->StartCall();
  pending.reader->Finish(&pending.response, &pending.status, &pending);
}

Answer Connection::receive() {
  void* tag = nullptr;
  bool ok = false;
  if (!state_->queue.Next(&tag, &ok)) throw std::logic_error("the completion queue has closed");
  const Pending& pending = *static_cast<Pending*>(tag);
  Answer answer{pending.call, Clock::now(), {}, {}};

  const std::size_t count = pending.response.verdicts_size();
  if (!pending.status.ok()) {
    answer.failure = state_->connection.failure(pending.status);
  } else if (count != pending.call.size) {
    answer.failure = state_->connection.bad_response("gave " + counted(count, "verdict") + " on " +
                                                     counted(pending.call.size, "item"));
  } else {
    for (const v1::Verdict& verdict : pending.response.verdicts())
      answer.valid.push_back(verdict.valid());
  }

  std::list<Pending> ended;  // freed once the lock is released
  const std::scoped_lock lock(state_->mutex);
  ended.splice(ended.end(), state_->pending, pending.place);
  return answer;
}

void Connection::cancel_all() {
  const std::scoped_lock lock(state_->mutex);
  for (Pending& pending : state_->pending) pending.context.TryCancel();
}

}  // namespace pairgate::load
