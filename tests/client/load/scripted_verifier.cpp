#include "scripted_verifier.hpp"

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <mutex>

#include "pairgate/bls.hpp"
#include "pairgate/v1/info.grpc.pb.h"
#include "pairgate/v1/verification.grpc.pb.h"
#include "wire/error_info.hpp"

namespace pairgate::test {
namespace {

using grpc::ServerContext;
using grpc::Status;

VerifyItem decoded(const v1::VerifyItem& item) {
  const auto bytes = [](const std::string& text) { return Bytes(text.begin(), text.end()); };
  return {item.suite(), bytes(item.public_key()), bytes(item.message()), bytes(item.signature())};
}

Status status_of(const ServiceError& refusal) {
  const auto code = static_cast<grpc::StatusCode>(refusal.code());
  const std::chrono::milliseconds hint(code == grpc::RESOURCE_EXHAUSTED ? 10 : 0);
  return wire::error_status(code, {refusal.reason(), {}, hint}, refusal.what());
}

}  // namespace

class ScriptedVerifier::Services final : v1::InfoService::Service,
                                         v1::VerificationService::Service {
 public:
  Services(Script script, std::string version)
      : script_(std::move(script)), version_(std::move(version)) {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    builder.RegisterService(static_cast<v1::InfoService::Service*>(this));
    builder.RegisterService(static_cast<v1::VerificationService::Service*>(this));
    server_ = builder.BuildAndStart();
  }
  ~Services() override { server_->Shutdown(); }

  int port() const { return port_; }

  std::vector<Exchange> exchanges() {
    const std::scoped_lock lock(mutex_);
    return exchanges_;
  }

  Status GetServerInfo(ServerContext* /*context*/, const v1::GetServerInfoRequest* /*request*/,
                       v1::GetServerInfoResponse* response) override {
    response->set_version(version_);
    response->set_threads(1);
    response->mutable_limits()->set_max_batch_items(max_items);
    response->mutable_limits()->set_max_request_bytes(max_bytes);
    return Status::OK;
  }

  Status Verify(ServerContext* context, const v1::VerifyRequest* request,
                v1::VerifyResponse* response) override {
    return answer(*context, false, {decoded(request->item())},
                  [&] { return response->mutable_verdict(); });
  }

  Status BatchVerify(ServerContext* context, const v1::BatchVerifyRequest* request,
                     v1::BatchVerifyResponse* response) override {
    std::vector<VerifyItem> items;
    for (const v1::VerifyItem& item : request->items()) items.push_back(decoded(item));
    return answer(*context, true, items, [&] { return response->add_verdicts(); });
  }

 private:
  Status answer(const ServerContext& context, bool is_batch, const std::vector<VerifyItem>& items,
                const std::function<v1::Verdict*()>& add_verdict) {
    const std::scoped_lock lock(mutex_);
    exchanges_.push_back(
        {exchanges_.size(), is_batch, context.peer(), items, verifier_.verify_batch(items), {}});
    Exchange& exchange = exchanges_.back();
    script_(exchange);
    if (exchange.refusal) return status_of(*exchange.refusal);
    for (const Verdict& verdict : exchange.verdicts) add_verdict()->set_valid(verdict.valid);
    return Status::OK;
  }

  Script script_;
  std::string version_;
  bls::Verifier verifier_;
  std::mutex mutex_;
  std::vector<Exchange> exchanges_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

ScriptedVerifier::ScriptedVerifier(Script script, const std::string& version)
    : services_(std::make_unique<Services>(std::move(script), version)) {}

ScriptedVerifier::~ScriptedVerifier() = default;

ClientOptions ScriptedVerifier::options() const {
  return {.server = "127.0.0.1:" + std::to_string(services_->port()), .insecure = true};
}

std::vector<Exchange> ScriptedVerifier::exchanges() const { return services_->exchanges(); }

}  // namespace pairgate::test
