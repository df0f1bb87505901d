#include "pairgate/v1/info.pb.h"
#include "services/handlers.hpp"
#include "services/limits.hpp"

namespace pairgate::services {

std::string get_server_info(const service::Request& request, const Resources& resources) {
  v1::GetServerInfoResponse info;
  info.set_version(PAIRGATE_VERSION);
  info.set_kernel(std::string(kernel_name()));
  info.set_threads(static_cast<std::uint32_t>(resources.threads));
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
  info.set_caller(request.caller->name);
  for (const std::string& problem : resources.problems()) info.add_problems(problem);
  return info.SerializeAsString();
}

}  // namespace pairgate::services
