// Long work that can be put down and taken up again, so that a server can share its threads out.
#pragma once

#include <algorithm>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <limits>
#include <memory>
#include <utility>

namespace pairgate {

// What a coroutine of steps returns. Nothing runs before advance(), and destroying it drops the
// rest. So whatever the coroutine was given by reference, or as a view, must outlast it.
//
//   co_yield Steps::pause;   ends a step
//   co_yield other_steps();  runs those to their end
class [[nodiscard]] Steps {
 public:
  struct Pause {};
  static constexpr Pause pause{};

  // NOLINTBEGIN(readability-convert-member-functions-to-static): the compiler calls them so
  struct promise_type {
    Steps get_return_object() { return Steps(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(Pause /*pause*/) noexcept { return {}; }
    std::suspend_always yield_value(Steps&& steps) {
      inner = std::make_unique<Steps>(std::move(steps));
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { error = std::current_exception(); }

    std::unique_ptr<Steps> inner;
    std::exception_ptr error;
  };
  // NOLINTEND(readability-convert-member-functions-to-static)

  Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Steps& operator=(Steps&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Steps() {
    if (!handle_) return;
    handle_.promise().inner.reset();  // first, since it may refer to what the outer one holds
    handle_.destroy();
  }

  // Runs one step, and returns whether it must be called again. An exception from any depth comes
  // out here, past the handlers of the outer coroutines, and ends the work.
  bool advance() {
    promise_type& promise = handle_.promise();
    do {
      if (promise.inner && promise.inner->advance()) return true;
      promise.inner.reset();
      handle_.resume();
      if (promise.error) std::rethrow_exception(promise.error);
    } while (promise.inner);
    return !handle_.done();
  }

  void finish() {
    while (advance()) {
    }
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Steps(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// How much a step may do. Costs are in about the microseconds that the fastest kernel takes.
struct Effort {
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max() / 2;

  // To decode a point that has so many bytes when compressed. These costs are powers of two, so a
  // step's share of a list fills the lanes.
  static constexpr std::size_t point_cost(std::size_t bytes) {
    if (bytes <= 48) return 8;
    return bytes <= 96 ? 16 : 256;
  }
  // A Miller loop on the curve whose points in G2 have so many.
  static constexpr std::size_t pair_cost(std::size_t bytes) { return bytes <= 96 ? 64 : 512; }
  static constexpr std::size_t hashing_cost(std::size_t bytes) { return bytes / 128; }

  std::size_t step = unlimited;
  // What may yet be spent on finding out which signatures made a batch fail.
  std::size_t search = unlimited;
  std::size_t spent = 0;

  // How many things of this cost make a step.
  std::size_t share(std::size_t cost) const { return std::max<std::size_t>(step / cost, 1); }

  // The part of a span that begins at `first`, and makes a step.
  template <class Span>
  Span part(Span all, std::size_t first, std::size_t cost) const {
    return all.subspan(first, std::min(all.size() - first, share(cost)));
  }

  // Counts a small piece of work, and returns whether it is time for a pause.
  bool spend(std::size_t cost) {
    spent += cost;
    if (spent < step) return false;
    spent = 0;
    return true;
  }

  bool may_search(std::size_t cost) {
    if (cost > search) return false;
    search -= cost;
    return true;
  }
};

}  // namespace pairgate
