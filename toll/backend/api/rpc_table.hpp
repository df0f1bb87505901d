#pragma once

#include <cstddef>

#include "service/method.hpp"
#include "toll_api/driver_rates.hpp"
#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

// Every RPC of the toll. The handlers refer to both objects, and must outlast their jobs. They own
// `threads` threads, for the steps that wait long for pairgated.
service::RpcTable rpc_table(Context& context, telemetry::AuditLog& audit, DriverRates rates = {},
                            std::size_t threads = 1);

}  // namespace pairgate::toll::backend
