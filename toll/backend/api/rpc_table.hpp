#pragma once

#include "service/method.hpp"
#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

// Every RPC of the toll. The handlers refer to both objects.
service::RpcTable rpc_table(Context& context, telemetry::AuditLog& audit);

}  // namespace pairgate::toll::backend
