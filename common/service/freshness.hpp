#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace pairgate::service {

// Keeps a replica from answering by keys or callers that another replica has changed. A call waits
// for a check that began after it arrived, and all that wait share one.
class Freshness {
 public:
  using Waiter = std::function<void(bool is_fresh)>;

  // `check` brings what is in memory up to date with the database, or throws.
  explicit Freshness(std::function<void()> check) : check_(std::move(check)) {}
  // Waits for the waiters that remain.
  ~Freshness();

  // The waiter is called from another thread.
  void await(Waiter waiter);

 private:
  void work();
  bool try_check() const noexcept;

  std::function<void()> check_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Waiter> waiting_;
  bool stopping_ = false;
  std::thread thread_{[this] { work(); }};
};

}  // namespace pairgate::service
