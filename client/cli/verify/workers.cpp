#include "cli/verify/workers.hpp"

#include <sched.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "pairgate/bls.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t rows_per_core = 1024;

std::size_t usable_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

std::string describe(std::string_view kernel, std::size_t threads, std::string_view place) {
  return std::string(kernel) + " kernel, " + std::to_string(threads) +
         (threads == 1 ? " thread " : " threads ") + std::string(place);
}

}  // namespace

Workers local_workers() {
  const std::size_t cores = usable_cores();
  const Worker worker = [verifier =
                             std::make_shared<bls::Verifier>()](std::span<const VerifyItem> items) {
    return verifier->verify_batch(items);
  };
  return {std::vector(cores, worker), rows_per_core,
          describe(kernel_name(), cores, "in this process")};
}

Workers server_workers(const Client& client) {
  // The server spreads one call over all its cores. The other calls hide the time on the wire.
  constexpr std::size_t calls_at_once = 3;
  constexpr std::size_t most_cores_to_fill = 8;
  const ServerInfo info = client.server_info();
  const Worker worker = [&client](std::span<const VerifyItem> items) {
    return client.verify_batch(items);
  };
  return {std::vector(calls_at_once, worker),
          rows_per_core * std::clamp<std::size_t>(info.threads, 1, most_cores_to_fill),
          describe(info.kernel, info.threads, "on " + client.address())};
}

}  // namespace pairgate::cli
