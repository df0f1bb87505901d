#include "pairgate/v1/info.pb.h"
#include "services/limits.hpp"
#include "services/services.hpp"

namespace pairgate::services {
namespace {

v1::GetServerInfoResponse lasting_facts(std::size_t threads) {
  v1::GetServerInfoResponse info;
  info.set_version(PAIRGATE_VERSION);
  info.set_kernel(std::string(kernel_name()));
  info.set_threads(static_cast<std::uint32_t>(threads));
  for (const Suite suite : all_suites()) {
    v1::SuiteInfo& names = *info.add_suites();
    names.set_id(std::string(suite_id(suite)));
    names.set_alias(std::string(suite_alias(suite)));
  }
  v1::Limits& limits = *info.mutable_limits();
  limits.set_max_request_bytes(max_request_bytes);
  limits.set_max_batch_items(max_batch_items);
  limits.set_max_aggregate_keys(max_aggregate_keys);
  limits.set_max_shared_message_bytes(max_shared_message_bytes);
  return info;
}

}  // namespace

service::Service info_service(const Resources& resources) {
  const auto answer = [&resources,
                       facts = lasting_facts(resources.threads)](const service::Request& request) {
    v1::GetServerInfoResponse info = facts;
    info.set_caller(request.caller->name);
    for (const std::string& problem : resources.problems()) info.add_problems(problem);
    return info.SerializeAsString();
  };
  return {"pairgate.v1.InfoService",
          {{.name = "GetServerInfo", .operation = service::any_known_caller, .answer = answer}}};
}

}  // namespace pairgate::services
