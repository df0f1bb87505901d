// The services of pairgated.
#pragma once

#include "runtime/dispatcher.hpp"
#include "runtime/host.hpp"
#include "runtime/worker_pool.hpp"

namespace pairgate::services {

runtime::Host::Service info_service(const runtime::WorkerPool& pool);
runtime::Host::Service verification_service(const runtime::WorkerPool& pool,
                                            runtime::Dispatcher& dispatcher);

}  // namespace pairgate::services
