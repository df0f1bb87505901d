#include "service/meters.hpp"

namespace pairgate::service {

void Meters::count_request(const std::string& method, const std::string& outcome) {
  series(requests_, method + ' ' + outcome, [&] {
    return metrics_.counter("pairgate_requests_total", "Requests, by how they ended.",
                            {{"method", method}, {"outcome", outcome}});
  })(1);
}

void Meters::time_request(const std::string& method, double seconds) {
  series(durations_, method, [&] {
    return metrics_.histogram(
        "pairgate_request_duration_seconds", "From a request's arrival until its response.",
        {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30},
        {{"method", method}});
  })(seconds);
}

void Meters::count_items(const std::string& caller, std::size_t items) {
  series(items_, caller, [&] {
    return metrics_.counter("pairgate_caller_items_total",
                            "Items admitted, as rate limits count them.", {{"caller", caller}});
  })(static_cast<double>(items));
}

}  // namespace pairgate::service
