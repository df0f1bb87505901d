#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace pairgate::runtime {

// A bound on the memory that waiting and running requests hold between them.
class Budget {
  struct Refund {
    std::size_t bytes;
    void operator()(Budget* budget) const { budget->held_ -= bytes; }
  };

 public:
  // Gives its bytes back when destroyed.
  using Lease = std::unique_ptr<Budget, Refund>;

  explicit Budget(std::size_t capacity) : capacity_(capacity) {}

  // Null if the bytes do not fit. An unused budget grants any amount, so that no request within the
  // published limits is refused for ever.
  Lease lease(std::size_t bytes) {
    std::size_t held = held_;
    do {
      if (held > 0 && held + bytes > capacity_) return {nullptr, Refund{0}};
    } while (!held_.compare_exchange_weak(held, held + bytes));
    return {this, Refund{bytes}};
  }

  bool unused() const { return held_ == 0; }

 private:
  std::size_t capacity_;
  std::atomic<std::size_t> held_ = 0;
};

}  // namespace pairgate::runtime
