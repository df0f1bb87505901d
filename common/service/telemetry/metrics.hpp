// Prometheus metrics, without that library's headers.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace pairgate::telemetry {

using Labels = std::map<std::string, std::string>;

// Safe to share between threads. Asking again for a name and labels gives the same series. That
// takes a lock and a lookup, so keep the function that you get: it lasts as long as this object.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // The function adds to it.
  std::function<void(double)> counter(const std::string& name, const std::string& help,
                                      const Labels& labels = {});
  // The function observes a value.
  std::function<void(double)> histogram(const std::string& name, const std::string& help,
                                        const std::vector<double>& bounds,
                                        const Labels& labels = {});
  // `read` is called by each text().
  void gauge(const std::string& name, const std::string& help, std::function<double()> read,
             const Labels& labels = {});

  // In the text format, with the process's CPU time, memory and start time under their usual names.
  std::string text() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::telemetry
