// What the toll does with no call: it charges missed deadlines, and purges what has expired.
#pragma once

#include <set>

#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

// For one thread.
class Bookkeeper {
 public:
  explicit Bookkeeper(Context& context) : context_(context) {}

  // About once a second.
  void run();
  std::int64_t quarantined_readers();

 private:
  void check_sightings(const Schedule& schedule);

  Context& context_;
  std::set<std::uint32_t> purged_;
  bool is_scrubbed_ = true;
};

}  // namespace pairgate::toll::backend
