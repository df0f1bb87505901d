#include "mock_server.hpp"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <thread>
#include <tuple>

#include "pairgate/v1/info.grpc.pb.h"
#include "pairgate/v1/verification.grpc.pb.h"
#include "wire/error_info.hpp"

namespace pairgate::test {
namespace {

using Fault = MockServer::Fault;
using grpc::ServerContext;
using grpc::Status;

void hang(const ServerContext& context) {
  while (!context.IsCancelled()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

class Info final : public v1::InfoService::Service {
 public:
  explicit Info(Fault fault) : fault_(fault) {}

  Status GetServerInfo(ServerContext* context, const v1::GetServerInfoRequest* /*request*/,
                       v1::GetServerInfoResponse* response) override {
    if (fault_ == Fault::no_info) hang(*context);
    response->set_threads(1);
    if (fault_ == Fault::no_limits) return Status::OK;
    response->mutable_limits()->set_max_batch_items(MockServer::max_items);
    response->mutable_limits()->set_max_request_bytes(MockServer::max_bytes);
    return Status::OK;
  }

 private:
  Fault fault_;
};

class Verification final : public v1::VerificationService::Service {
 public:
  Verification(Fault fault, std::size_t good_batches)
      : fault_(fault), good_batches_(good_batches) {}

  std::size_t requests() const { return requests_; }

  Status Verify(ServerContext* /*context*/, const v1::VerifyRequest* request,
                v1::VerifyResponse* response) override {
    const Fault fault = next_fault();
    if (fault != Fault::verdict_missing)
      judge(request->item(), fault, *response->mutable_verdict());
    return Status::OK;
  }

  Status BatchVerify(ServerContext* context, const v1::BatchVerifyRequest* request,
                     v1::BatchVerifyResponse* response) override {
    return answer(*context, *request, next_fault(), *response);
  }

  Status VerifyStream(ServerContext* context,
                      grpc::ServerReaderWriter<v1::VerifyStreamResponse, v1::VerifyStreamRequest>*
                          stream) override {
    for (v1::VerifyStreamRequest request; stream->Read(&request);) {
      const Fault fault = next_fault();
      if (fault == Fault::stream_ends) break;
      v1::VerifyStreamResponse response;
      if (Status status = answer(*context, request, fault, response); !status.ok()) return status;
      stream->Write(response);
      if (fault == Fault::response_extra) stream->Write(response);
    }
    return Status::OK;
  }

  Status Aggregate(ServerContext* /*context*/, const v1::AggregateRequest* request,
                   v1::AggregateResponse* response) override {
    ++requests_;
    if (!is_within_limit(request->signatures_size())) return {grpc::INVALID_ARGUMENT, "count"};
    unsigned sum = 0;
    for (int i = 0; i < request->signatures_size(); ++i) {
      const auto value = static_cast<std::uint8_t>(request->signatures(i).at(0));
      if (value == 0xff) {
        return wire::error_status(grpc::INVALID_ARGUMENT,
                                  {"SIGNATURE_ENCODING", {{"index", std::to_string(i)}}}, "bad");
      }
      sum += value;
    }
    response->set_signature(std::string(1, static_cast<char>(sum)));
    return Status::OK;
  }

 private:
  static bool is_within_limit(std::size_t count) {
    return count >= 1 && count <= MockServer::max_items;
  }

  static void judge(const v1::VerifyItem& item, Fault fault, v1::Verdict& verdict) {
    verdict.set_reason(v1::REASON_MISMATCH);
    if (fault == Fault::future_reason)
      std::ignore = verdict.MergeFromString("\x10\x7f");  // reason = 127
    verdict.set_detail(item.message());
  }

  template <class Request, class Response>
  static Status answer(ServerContext& context, const Request& request, Fault fault,
                       Response& response) {
    if (!is_within_limit(request.items_size())) return {grpc::INVALID_ARGUMENT, "count"};
    if (fault == Fault::overloaded)
      return wire::error_status(grpc::RESOURCE_EXHAUSTED, {"OVERLOADED"}, "full\x1b[2J");
    if (fault == Fault::busy_twice) {
      return wire::error_status(grpc::RESOURCE_EXHAUSTED,
                                {"OVERLOADED", {}, MockServer::retry_hint}, "full");
    }
    if (fault == Fault::cancels_twice) {
      context.TryCancel();
      return Status::CANCELLED;
    }
    if (fault == Fault::unavailable)
      return wire::error_status(grpc::UNAVAILABLE, {"AUDIT_FAILED"}, "no log");
    if (fault == Fault::silent) {
      hang(context);
      return {grpc::UNAVAILABLE, "stopped"};
    }

    for (const v1::VerifyItem& item : request.items()) judge(item, fault, *response.add_verdicts());
    if (fault == Fault::verdict_missing) response.mutable_verdicts()->RemoveLast();
    if (fault == Fault::verdict_extra) response.add_verdicts()->set_valid(true);
    return Status::OK;
  }

  Fault next_fault() {
    const std::size_t earlier = requests_++;
    const bool passes = fault_ == Fault::busy_twice || fault_ == Fault::cancels_twice;
    const bool is_over = passes && earlier >= good_batches_ + 2;
    return earlier < good_batches_ || is_over ? Fault::none : fault_;
  }

  Fault fault_;
  std::size_t good_batches_;
  std::atomic<std::size_t> requests_ = 0;
};

}  // namespace

class MockServer::Services {
 public:
  Services(Fault fault, std::size_t good_batches, const std::string& listen)
      : info(fault), verification(fault, good_batches) {
    grpc::EnableDefaultHealthCheckService(true);
    server = grpc::ServerBuilder()
                 .AddListeningPort(listen, grpc::InsecureServerCredentials(), &port)
                 .SetMaxReceiveMessageSize(max_bytes)
                 .RegisterService(&info)
                 .RegisterService(&verification)
                 .BuildAndStart();
  }

  Info info;
  Verification verification;
  int port = 0;
  std::unique_ptr<grpc::Server> server;
};

MockServer::MockServer(Fault fault, std::size_t good_batches, const std::string& listen)
    : services_(std::make_unique<Services>(fault, good_batches, listen)) {
  set_healthy(true);
}

MockServer::~MockServer() { stop(); }

void MockServer::set_healthy(bool healthy) const {
  services_->server->GetHealthCheckService()->SetServingStatus("pairgate.Replica", healthy);
}

void MockServer::stop() const { services_->server->Shutdown(std::chrono::system_clock::now()); }

std::uint16_t MockServer::port() const { return static_cast<std::uint16_t>(services_->port); }

ClientOptions MockServer::options() const {
  return {.server = "127.0.0.1:" + std::to_string(services_->port), .insecure = true};
}

std::size_t MockServer::requests() const { return services_->verification.requests(); }

VerifyItem numbered_item(std::size_t number, std::size_t padding) {
  const std::string digits = std::to_string(number);
  return {.message = Bytes(digits.begin(), digits.end()), .signature = Bytes(padding)};
}

bool verifies_in_order(const Client& client, std::size_t count, bool in_a_stream) {
  std::vector<VerifyItem> items(count);
  for (std::size_t i = 0; i < count; ++i) items[i] = numbered_item(i);
  std::vector<Verdict> verdicts;
  if (in_a_stream) {
    client.verify_stream(
        [&, next = std::size_t{0}]() mutable {
          return next < count ? std::optional(items[next++]) : std::nullopt;
        },
        [&](const Verdict& verdict) { verdicts.push_back(verdict); });
  } else {
    verdicts = client.verify_batch(items);
  }
  return verdicts.size() == count &&
         std::all_of(verdicts.begin(), verdicts.end(), [&](const Verdict& verdict) {
           return verdict.detail == std::to_string(&verdict - verdicts.data());
         });
}

}  // namespace pairgate::test
