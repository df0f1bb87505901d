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
  void count_request(const std::string& method, const std::string& outcome) {
    series(requests_, method + ' ' + outcome, [&] {
      return metrics_.counter("pairgate_requests_total", "Requests, by how they ended.",
                              {{"method", method}, {"outcome", outcome}});
    })(1);
  }

  void time_request(const std::string& method, double seconds) {
    series(durations_, method, [&] {
      return metrics_.histogram(
          "pairgate_request_duration_seconds", "From a request's arrival until its response.",
          {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30},
          {{"method", method}});
    })(seconds);
  }

  void count_items(const std::string& caller, std::size_t items) {
    series(items_, caller, [&] {
      return metrics_.counter("pairgate_caller_items_total",
                              "Items admitted, as rate limits count them.", {{"caller", caller}});
    })(static_cast<double>(items));
  }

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
