#include "pairgate/bls.hpp"
#include "pairgate/v1/info.grpc.pb.h"
#include "services/limits.hpp"
#include "services/services.hpp"

namespace pairgate::services {
namespace {

class InfoService final : public v1::InfoService::CallbackService {
 public:
  explicit InfoService(std::size_t threads) {
    info_.set_version(PAIRGATE_VERSION);
    info_.set_kernel(std::string(kernel_name()));
    info_.set_threads(static_cast<std::uint32_t>(threads));
    for (const Suite suite : all_suites()) {
      v1::SuiteInfo& names = *info_.add_suites();
      names.set_id(std::string(suite_id(suite)));
      names.set_alias(std::string(suite_alias(suite)));
    }
    v1::Limits& limits = *info_.mutable_limits();
    limits.set_max_request_bytes(max_request_bytes);
    limits.set_max_batch_items(max_batch_items);
    limits.set_max_aggregate_keys(max_aggregate_keys);
    limits.set_max_shared_message_bytes(max_shared_message_bytes);
  }

  grpc::ServerUnaryReactor* GetServerInfo(grpc::CallbackServerContext* context,
                                          const v1::GetServerInfoRequest* /*request*/,
                                          v1::GetServerInfoResponse* response) override {
    *response = info_;
    grpc::ServerUnaryReactor* const reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

 private:
  v1::GetServerInfoResponse info_;
};

}  // namespace

runtime::Host::Service info_service(const runtime::WorkerPool& pool) {
  return {v1::InfoService::service_full_name(), std::make_shared<InfoService>(pool.threads())};
}

}  // namespace pairgate::services
