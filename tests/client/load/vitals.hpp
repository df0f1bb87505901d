// Included as "vitals/vitals.hpp", from the target pairgate_vitals.
#pragma once

#include <functional>
#include <vector>

#include "load/step.hpp"
#include "server_process/server_process.hpp"

namespace pairgate::test {

struct Vitals {
  std::size_t health_checks = 0;
  std::size_t failed_health_checks = 0;  // not SERVING, or not answered in time
  load::Duration slowest_health_check{};
  std::vector<std::size_t> resident_bytes;  // at each check
};

// Checks an insecure server's health and memory ten times a second, on a connection of its own, for
// as long as `work` runs on another thread.
Vitals watch_vitals(const ServerProcess& server, load::Duration health_timeout,
                    const std::function<void()>& work);

}  // namespace pairgate::test
