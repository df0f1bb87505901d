#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "service/fair_queue.hpp"
#include "transport/quota.hpp"

namespace pairgate::service {

// An outcome on its way from a worker to a network thread. Workers can make large replies faster
// than that thread takes them, so one counts as traffic from the moment that it is made.
class Parcel {
 public:
  static std::shared_ptr<Parcel> wrap(Outcome outcome, transport::Quota& traffic,
                                      const transport::Holder& holder);

  // Nothing if it had to make room for others.
  std::optional<Outcome> open();

 private:
  std::mutex mutex_;
  std::optional<Outcome> outcome_;
  std::optional<transport::Quota::Hold> hold_;
};

}  // namespace pairgate::service
