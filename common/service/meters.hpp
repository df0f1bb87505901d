#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "telemetry/metrics.hpp"

namespace pairgate::service {

// Counts requests. Every label is a constant or a registered caller's name, so no request can add a
// series of its own choosing.
class Meters {
 public:
  explicit Meters(telemetry::Metrics& metrics) : metrics_(metrics) {}

  // `outcome` is "OK", or a refusal's reason.
  void count_request(const std::string& method, const std::string& outcome);

  void time_request(const std::string& method, double seconds);

  void count_items(const std::string& caller, std::size_t items);

 private:
  using Series = std::function<void(double)>;
  using Family = std::map<std::string, Series>;

  template <class Make>
  const Series& series(Family& family, const std::string& key, Make make) {
    const std::scoped_lock lock(mutex_);
    const auto found = family.find(key);
    return (found != family.end() ? found : family.emplace(key, make()).first)->second;
  }

  telemetry::Metrics& metrics_;
  std::mutex mutex_;
  Family requests_;
  Family durations_;
  Family items_;
};

}  // namespace pairgate::service
