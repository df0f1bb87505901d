#include "transport/network_thread.hpp"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <chrono>
#include <csignal>
#include <exception>
#include <utility>
#include <vector>

#include "telemetry/log.hpp"
#include "transport/connection.hpp"

namespace pairgate::transport {
namespace {

constexpr std::chrono::milliseconds sweep_interval{250};
constexpr std::chrono::milliseconds stopping_sweep_interval{5};
constexpr std::chrono::milliseconds recent{20};
// A step that was preempted only seems long.
constexpr std::chrono::milliseconds longest_rest{1};

}  // namespace

NetworkThread::NetworkThread(const Shared& shared) : shared_(shared) {
  // The promise is broken, which ends the wait, when the last holder lets go of it.
  const auto presence = std::make_shared<std::promise<void>>();
  released_ = presence->get_future();
  post_ = std::make_shared<const Post>([this, presence](std::function<void()> action) {
    boost::asio::post(context_, std::move(action));
  });
}

void NetworkThread::start() { thread_ = std::jthread(&NetworkThread::run, this); }

void NetworkThread::run() {
  // OpenSSL writes with no MSG_NOSIGNAL.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

  const auto guard = boost::asio::make_work_guard(context_);
  sweep();
  while (!context_.stopped()) {
    try {
      context_.run();
    } catch (const std::exception& error) {
      log(telemetry::Level::error, "a network thread failed", {{"cause", error.what()}});
    }
  }
}

void NetworkThread::adopt(Socket socket) {
  boost::asio::post(context_, [this, socket = std::move(socket)]() mutable {
    try {
      const auto connection = std::make_shared<Connection>(*this, std::move(socket));
      connections_.insert(connection);
      connection->start();
    } catch (const boost::system::system_error&) {  // NOLINT(bugprone-empty-catch): it has gone
    }
  });
}

void NetworkThread::admit(std::function<void()> step) {
  admissions_.push_back(std::move(step));
  if (!awaits_admission_) await_admission();
}

void NetworkThread::await_admission() {
  awaits_admission_ = !admissions_.empty();
  if (!awaits_admission_) return;
  if (Clock::now() >= rest_end_) {
    boost::asio::post(context_, [this] { admit_next(); });
    return;
  }
  admission_timer_.expires_at(rest_end_);
  admission_timer_.async_wait([this](const boost::system::error_code& /*never*/) { admit_next(); });
}

void NetworkThread::admit_next() {
  const std::function<void()> step = std::move(admissions_.front());
  admissions_.pop_front();
  const Clock::time_point start = Clock::now();
  const absl::Cleanup go_on = [&] {
    const Clock::time_point now = Clock::now();
    if (now - last_call_ < recent)
      rest_end_ = now + std::min<Clock::duration>(now - start, longest_rest);
    await_admission();
  };
  step();
}

void NetworkThread::sweep() {
  sweep_timer_.expires_after(is_stopping_ ? stopping_sweep_interval : sweep_interval);
  sweep_timer_.async_wait([this](const boost::system::error_code& cancelled) {
    if (!cancelled) sweep();
  });
  const Clock::time_point now = Clock::now();
  // A copy, since each may leave the set.
  for (const auto& connection : std::vector(connections_.begin(), connections_.end()))
    connection->check_time(now);
  throttle_.tidy(now);
  if (is_stopping_ && connections_.empty()) post_.reset();
}

void NetworkThread::stop(Clock::time_point deadline) {
  boost::asio::post(context_, [this, deadline] {
    is_stopping_ = true;
    for (const auto& connection : std::vector(connections_.begin(), connections_.end()))
      connection->stop(deadline);
    sweep();
  });
}

void NetworkThread::join() {
  context_.stop();
  thread_.join();
}

}  // namespace pairgate::transport
