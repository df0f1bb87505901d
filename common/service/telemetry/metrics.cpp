#include "telemetry/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <mutex>

#include "base/text.hpp"

namespace pairgate::telemetry {
namespace {

constexpr std::size_t max_label_bytes = 128;

const std::chrono::duration<double> start_time =
    std::chrono::system_clock::now().time_since_epoch();

// The library escapes quotes and line ends, but one byte that is not UTF-8 would spoil a scrape.
Labels printable(Labels labels) {
  for (auto& [name, value] : labels) value = ascii_prefix(value, max_label_bytes);
  return labels;
}

double resident_bytes() {
  double all_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

prometheus::MetricFamily cpu_time() {
  prometheus::ClientMetric sample;
  sample.counter.value = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  return {"process_cpu_seconds_total",
          "User and system CPU time.",
          prometheus::MetricType::Counter,
          {sample}};
}

}  // namespace

struct Metrics::State {
  template <class Builder, class... Arguments>
  auto& series(Builder builder, const std::string& name, const std::string& help,
               const Labels& labels, const Arguments&... arguments) {
    return builder.Name(name).Help(help).Register(registry).Add(printable(labels), arguments...);
  }

  prometheus::Registry registry;
  std::mutex mutex;
  std::map<prometheus::Gauge*, std::function<double()>> readers;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {
  gauge("process_resident_memory_bytes", "Resident memory.", resident_bytes);
  gauge("process_start_time_seconds", "When the process started, in seconds since 1970.",
        [] { return start_time.count(); });
}

Metrics::~Metrics() = default;

std::function<void(double)> Metrics::counter(const std::string& name, const std::string& help,
                                             const Labels& labels) {
  auto& series = state_->series(prometheus::BuildCounter(), name, help, labels);
  return [&series](double amount) { series.Increment(amount); };
}

std::function<void(double)> Metrics::histogram(const std::string& name, const std::string& help,
                                               const std::vector<double>& bounds,
                                               const Labels& labels) {
  auto& series = state_->series(prometheus::BuildHistogram(), name, help, labels, bounds);
  return [&series](double value) { series.Observe(value); };
}

void Metrics::gauge(const std::string& name, const std::string& help, std::function<double()> read,
                    const Labels& labels) {
  auto& series = state_->series(prometheus::BuildGauge(), name, help, labels);
  const std::lock_guard lock(state_->mutex);
  state_->readers[&series] = std::move(read);
}

std::string Metrics::text() const {
  // A copy, because a reader may take a lock whose holder is adding a gauge.
  std::unique_lock lock(state_->mutex);
  const auto readers = state_->readers;
  lock.unlock();
  for (const auto& [series, read] : readers) series->Set(read());

  auto families = state_->registry.Collect();
  families.push_back(cpu_time());
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace pairgate::telemetry
