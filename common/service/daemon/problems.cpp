#include "daemon/problems.hpp"

#include <algorithm>
#include <utility>

#include "refusal/refusal.hpp"
#include "telemetry/log.hpp"

namespace pairgate::service {

using telemetry::Level;

void Problems::add(const std::string& problem, const std::string& cause) {
  if (std::ranges::count(logged_, problem) == 0)
    log(Level::error, "not ready", {{"problem", problem}, {"cause", cause}});
  found_.push_back(problem);
}

void Problems::check(const std::string& problem, const std::function<void()>& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    const auto cause = refusal.metadata().find("cause");
    add(problem, cause == refusal.metadata().end() ? refusal.what() : cause->second);
  } catch (const std::exception& error) {
    add(problem, error.what());
  }
}

void Problems::publish() {
  for (const std::string& problem : logged_) {
    if (std::ranges::count(found_, problem) == 0)
      log(Level::info, "a problem has ended", {{"problem", problem}});
  }
  const std::scoped_lock lock(mutex_);
  current_ = logged_ = std::exchange(found_, {});
}

void Problems::report_stopping() {
  const std::scoped_lock lock(mutex_);
  current_ = {"the server is shutting down"};
}

std::vector<std::string> Problems::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

}  // namespace pairgate::service
