// Long work is a coroutine, which gives up its worker at each co_yield so that others get a turn.
// A call that is cancelled is not resumed. It must hold no lock or transaction as it yields.
#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace pairgate::toll::backend {

// What follows a step.
enum class NextStep {
  brief,    // tens of milliseconds
  lengthy,  // it cannot be cut, and mostly waits for pairgated
  none,
};

// Nothing runs before the first advance(). Whatever the coroutine refers to must outlast this.
template <class Result>
class [[nodiscard]] Steps {
 public:
  struct promise_type {
    Steps get_return_object() { return Steps(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(NextStep step) {
      next = step;
      return {};
    }
    void return_value(Result value) { result.emplace(std::move(value)); }
    void unhandled_exception() { error = std::current_exception(); }

    NextStep next = NextStep::brief;
    std::optional<Result> result;
    std::exception_ptr error;
  };

  Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Steps& operator=(Steps&&) = delete;
  ~Steps() {
    if (handle_) handle_.destroy();
  }

  // Runs one step, and throws what it throws. False once there is no other.
  bool advance() {
    handle_.resume();
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return !handle_.done();
  }

  NextStep next() const { return handle_.done() ? NextStep::none : handle_.promise().next; }

  // Runs any steps that are left.
  Result finish() {
    while (!handle_.promise().result) advance();
    return std::move(*handle_.promise().result);
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Steps(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace pairgate::toll::backend
