#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/method.hpp"

namespace pairgate::service {

// The service grpc.health.v1.Health.
class Health {
 public:
  // It refers to this object.
  Service service();

  // Both from one thread. The name "" stands for the whole server.
  void set(const std::string& name, bool serving);
  void set_none_serving();

 private:
  struct Watch {
    std::string name;
    std::weak_ptr<Watcher> watcher;
  };

  std::string check(const Request& request);
  std::string watch(const Request& request);

  std::mutex mutex_;
  std::map<std::string, bool> serving_;
  std::vector<Watch> watches_;
  std::size_t watches_kept_ = 0;  // when those that had ended were last removed
};

}  // namespace pairgate::service
