// What a server does by itself each second, and why it is not ready.
#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "telemetry/log.hpp"

namespace pairgate::toll::backend {

class Upkeep {
 public:
  // Runs one check, which throws if something is wrong. A problem is logged when it begins.
  void check(const std::string& problem, const std::function<void()>& action) {
    try {
      action();
      const std::scoped_lock lock(mutex_);
      if (problems_.erase(problem) != 0)
        log(telemetry::Level::info, "a problem has ended", {{"problem", problem}});
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      if (problems_.insert(problem).second)
        log(telemetry::Level::error, "not ready", {{"problem", problem}, {"cause", error.what()}});
    }
  }

  std::vector<std::string> problems() const {
    const std::scoped_lock lock(mutex_);
    return {problems_.begin(), problems_.end()};
  }

 private:
  mutable std::mutex mutex_;
  std::set<std::string> problems_;
};

}  // namespace pairgate::toll::backend
