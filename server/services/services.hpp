// The services of pairgated.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bls/step_verifier.hpp"
#include "callers/registry.hpp"
#include "keys/key_ring.hpp"
#include "keys/ledger.hpp"
#include "pairgate/bls.hpp"
#include "service/method.hpp"
#include "telemetry/audit_log.hpp"
#include "tls/certificates.hpp"

namespace pairgate::services {

// What the services work on. It must outlast them.
struct Resources {
  keys::KeyRing& keys;
  keys::Ledger& ledger;
  callers::Registry& callers;
  telemetry::AuditLog& audit;
  const tls::Certificates* certificates;  // null with --insecure
  std::size_t threads;
  // Runs an action on keys and callers that are up to date with the database.
  std::function<void(const std::function<void()>&)> up_to_date;
  std::function<std::vector<std::string>()> problems;
  std::function<void()> check_problems_again = [] {};
  // The time that token keys go by.
  std::function<std::chrono::sys_seconds()> now;
  // The time that has surely come, if that clock is in doubt.
  std::function<std::optional<std::chrono::sys_seconds>()> passed_if_in_doubt = [] {
    return std::nullopt;
  };
  // Takes the number of calls in each merged batch.
  std::function<void(double)> count_merged;
  std::function<void(double)> count_issued;
  std::function<void(RedeemOutcome, double)> count_redeemed;
  // A slice ends with the step that brings it near this.
  std::chrono::microseconds slice_time = std::chrono::milliseconds(20);
  bls::StepVerifier verifier{};
};

service::RpcTable rpc_table(const Resources& resources);

}  // namespace pairgate::services
