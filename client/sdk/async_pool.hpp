#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace pairgate::sdk {

// Threads for calls that block. One is started only when all the others are busy.
class AsyncPool {
 public:
  // Throws std::invalid_argument for 0.
  explicit AsyncPool(std::size_t most_threads);
  AsyncPool(const AsyncPool&) = delete;
  AsyncPool& operator=(const AsyncPool&) = delete;
  // Waits for the tasks that remain. A task may itself destroy the pool.
  ~AsyncPool();

  // The task must not throw.
  void post(std::function<void()> task);

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace pairgate::sdk
