#pragma once

#include "service/batch_thread.hpp"

namespace pairgate::service {

// Keeps a replica from answering by keys or callers that another replica has changed. A call waits
// for a check that began after it arrived, and all that wait share one.
class Freshness {
 public:
  using Waiter = std::function<void(bool is_fresh)>;

  // `check` brings what is in memory up to date with the database, or throws.
  explicit Freshness(std::function<void()> check);

  // The waiter is called from another thread, and before this object is gone.
  void await(Waiter waiter) { thread_.add({std::move(waiter)}); }

 private:
  BatchThread<Waiter> thread_;
};

}  // namespace pairgate::service
