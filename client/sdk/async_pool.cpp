#include "sdk/async_pool.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <vector>

namespace pairgate::sdk {

struct AsyncPool::Shared {
  std::size_t most_threads = 0;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> waiting;
  std::vector<std::thread> threads;
  std::size_t idle = 0;
  bool stopping = false;

  // Empty once it is stopping and there are none left.
  std::function<void()> next() {
    std::unique_lock lock(mutex);
    ++idle;
    changed.wait(lock, [this] { return stopping || !waiting.empty(); });
    --idle;
    if (waiting.empty()) return {};
    std::function<void()> task = std::move(waiting.front());
    waiting.pop_front();
    return task;
  }
};

AsyncPool::AsyncPool(std::size_t most_threads) : shared_(std::make_shared<Shared>()) {
  if (most_threads == 0) throw std::invalid_argument("max_async_calls must be positive");
  shared_->most_threads = most_threads;
}

AsyncPool::~AsyncPool() {
  {
    const std::scoped_lock lock(shared_->mutex);
    shared_->stopping = true;
  }
  shared_->changed.notify_all();
  for (std::thread& thread : shared_->threads) {
    if (thread.get_id() == std::this_thread::get_id()) {
      thread.detach();
    } else {
      thread.join();
    }
  }
}

void AsyncPool::post(std::function<void()> task) {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->idle <= shared_->waiting.size() && shared_->threads.size() < shared_->most_threads) {
    shared_->threads.emplace_back([shared = shared_] {
      while (const std::function<void()> next = shared->next()) next();
    });
  }
  shared_->waiting.push_back(std::move(task));
  shared_->changed.notify_one();
}

}  // namespace pairgate::sdk
