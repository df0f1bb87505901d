#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace pairgate::service {

// Why a server is not ready. One thread finds them anew in each round of checks, and any may read
// them. A problem names no key or file, since any caller may read it. Its cause may: that is
// logged, when the problem begins.
class Problems {
 public:
  void add(const std::string& problem, const std::string& cause);
  // Adds the problem if the action throws.
  void check(const std::string& problem, const std::function<void()>& action);
  // Ends the round.
  void publish();
  // From now on the server is not ready.
  void report_stopping();

  std::vector<std::string> current() const;

 private:
  std::vector<std::string> found_;
  std::vector<std::string> logged_;
  mutable std::mutex mutex_;
  std::vector<std::string> current_{"the server is still starting"};
};

}  // namespace pairgate::service
