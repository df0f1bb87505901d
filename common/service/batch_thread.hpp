#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace pairgate::service {

// A thread that handles together the items that came while it was busy, so that they share one wait
// for the database.
template <class Item>
class BatchThread {
 public:
  // `handle` must not throw. `batch_size` says how many of those that wait go next: at least one.
  explicit BatchThread(std::function<void(std::vector<Item>)> handle,
                       std::function<std::size_t(const std::deque<Item>&)> batch_size = {})
      : handle_(std::move(handle)), batch_size_(std::move(batch_size)) {}

  void add(std::vector<Item> items) {
    if (items.empty()) return;
    const std::scoped_lock lock(mutex_);
    std::ranges::move(items, std::back_inserter(waiting_));
    changed_.notify_one();
  }

 private:
  void work(const std::stop_token& stop) {
    for (;;) {
      std::unique_lock lock(mutex_);
      if (!changed_.wait(lock, stop, [this] { return !waiting_.empty(); })) return;
      std::vector<Item> batch(batch_size_ ? batch_size_(waiting_) : waiting_.size());
      for (Item& item : batch) {
        item = std::move(waiting_.front());
        waiting_.pop_front();
      }
      lock.unlock();
      handle_(std::move(batch));
    }
  }

  std::function<void(std::vector<Item>)> handle_;
  std::function<std::size_t(const std::deque<Item>&)> batch_size_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Item> waiting_;
  // Destroying it waits for the items that remain.
  std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace pairgate::service
