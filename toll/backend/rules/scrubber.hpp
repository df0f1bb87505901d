// Looks for damage, on a thread of its own: at once, and then again and again at a gentle pace.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

// Safe to share between threads. It starts when it is first asked.
class Scrubber {
 public:
  explicit Scrubber(Store& store) : store_(store) {}
  ~Scrubber();

  // Whether bills may be made from the books. It waits a moment for a check that is due.
  bool finds_sound();
  // Throws CHECKING_BOOKS or BOOKS_DAMAGED.
  void require_sound();
  // What is damaged, and the remedy. It does not wait.
  std::optional<std::string> damage();

  // If the error is one of damage, nothing is sound until a new check has said so.
  void consider(const std::exception& error);

 private:
  void run();
  void check_all();
  // These two take the lock. The first gives false once the scrubber is to stop.
  bool pause();
  void conclude(std::optional<std::string> damage, std::uint64_t doubts);

  Store& store_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<std::string> damage_;
  // A check is due while the second is behind the first.
  std::uint64_t doubts_ = 1;
  std::uint64_t settled_doubts_ = 0;
  bool is_stopping_ = false;
  std::chrono::steady_clock::time_point rested_;  // for the thread alone
  std::thread thread_;
};

}  // namespace pairgate::toll::backend
