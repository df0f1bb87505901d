#pragma once

#include <atomic>
#include <cstddef>

#include "service/batch_thread.hpp"

namespace pairgate::service {

// Keeps a replica from answering by keys or callers that another replica has changed. A call waits
// for a check that began after it arrived, and all that wait share one.
class Freshness {
 public:
  using Waiter = std::function<void(bool is_fresh)>;

  // `check` brings what is in memory up to date with the database, or throws.
  explicit Freshness(std::function<void()> check);

  // The waiter is called before this object is gone: from another thread, or, if a stalled check
  // has kept too many waiting, from here.
  void await(Waiter waiter);

 private:
  std::atomic<std::size_t> waiting_ = 0;
  BatchThread<Waiter> thread_;
};

}  // namespace pairgate::service
