#include "load/generator.hpp"

#include <condition_variable>
#include <ctime>
#include <thread>

#include "load/tally.hpp"

namespace pairgate::load {
namespace {

// A signal handler can set a flag, but cannot wake a thread.
constexpr Duration stop_poll = std::chrono::milliseconds(50);
// For gRPC to end the last calls at their deadlines.
constexpr Duration grace = std::chrono::seconds(5);

// What the connections of a step share.
struct Run {
  const Requests& requests;
  const Step& step;
  const std::atomic<bool>& stop;
  std::size_t connections;
  Clock::time_point start = Clock::now();
  Clock::time_point end = start + step.warmup + step.duration;
  Tally tally{requests, step, start};
  std::atomic<std::uint64_t> sent = 0;
};

// One connection's part of a step. Sending has its own thread, since a completion queue's timer is
// only good to a millisecond, and so that reading answers never delays a call.
class Sender {
 public:
  Sender(Run& run, Connection& connection, std::size_t index)
      : run_(run),
        connection_(connection),
        index_(index),
        bound_((run.step.in_flight + index) / run.connections),
        sending_([this] { send_all(); }),
        receiving_([this] { receive_all(); }) {}

 private:
  void send_all() {
    run_.step.is_paced() ? keep_pace() : keep_full();
    report_thread();
    const Clock::time_point limit = run_.end + run_.step.timeout + grace;
    if (!await_fewer_than(1, limit)) {
      if (run_.stop) run_.tally.interrupt();
      connection_.cancel_all();
    }
    const std::scoped_lock lock(mutex_);
    finished_ = true;
    sent_.notify_one();
  }

  void keep_full() {
    while (await_fewer_than(bound_, run_.end)) {
      const Clock::time_point now = Clock::now();
      if (now >= run_.end) return;
      send(now);
    }
  }

  // The timetable never slips. A call that leaves late keeps its time, for latency and deadline.
  void keep_pace() {
    Clock::time_point free_since = run_.start;
    for (std::size_t number = index_;; number += run_.connections) {
      const Clock::time_point due =
          run_.start + from_seconds(static_cast<double>(number) / run_.step.rate);
      sleep_until(std::min(due, run_.end));
      if (due >= run_.end || run_.stop) return;

      // Once behind, it would otherwise send every call as it expires, and never catch up.
      const Clock::time_point too_late = due + run_.step.timeout / 2;
      if (is_full()) {
        await_fewer_than(bound_, too_late);
        if (run_.stop) return;
        free_since = Clock::now();
      }
      const Clock::time_point now = Clock::now();
      run_.tally.add_due(due, free_since, now);
      if (now >= too_late) {
        run_.tally.add_unsent(due);
      } else {
        send(due);
      }
    }
  }

  void send(Clock::time_point due) {
    const Step& step = run_.step;
    const std::uint64_t number = run_.sent++;
    connection_.send(run_.requests, {due, number * step.batch_size, step.batch_size},
                     due + step.timeout);
    const std::scoped_lock lock(mutex_);
    ++in_flight_;
    sent_.notify_one();
  }

  void receive_all() {
    std::unique_lock lock(mutex_);
    while (true) {
      sent_.wait(lock, [this] { return in_flight_ > 0 || finished_; });
      if (in_flight_ == 0) break;
      lock.unlock();
      run_.tally.add(connection_.receive());
      lock.lock();
      --in_flight_;
      answered_.notify_one();
    }
    report_thread();
  }

  bool is_full() {
    const std::scoped_lock lock(mutex_);
    return in_flight_ >= bound_;
  }

  // False if the limit or a stop comes first.
  bool await_fewer_than(std::size_t calls, Clock::time_point limit) {
    std::unique_lock lock(mutex_);
    while (!run_.stop && in_flight_ >= calls && Clock::now() < limit)
      answered_.wait_until(lock, std::min(limit, Clock::now() + stop_poll));
    return !run_.stop && in_flight_ < calls;
  }

  void sleep_until(Clock::time_point time) const {
    while (!run_.stop && Clock::now() < time)
      std::this_thread::sleep_until(std::min(time, Clock::now() + stop_poll));
  }

  void report_thread() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    const Duration busy = std::chrono::seconds(used.tv_sec) + Duration(used.tv_nsec);
    run_.tally.add_thread(in_seconds(busy) / in_seconds(Clock::now() - run_.start));
  }

  Run& run_;
  Connection& connection_;
  std::size_t index_;
  std::size_t bound_;

  std::mutex mutex_;
  std::condition_variable sent_;
  std::condition_variable answered_;
  std::size_t in_flight_ = 0;
  bool finished_ = false;

  std::jthread sending_;
  std::jthread receiving_;
};

}  // namespace

Generator::Generator(const ClientOptions& options, std::size_t connections) {
  while (connections_.size() < connections) connections_.emplace_back(options);
}

Result Generator::run(const Requests& requests, const Step& step, const std::atomic<bool>& stop) {
  Run run{requests, step, stop, connections_.size()};
  std::deque<Sender> senders;
  for (Connection& connection : connections_) senders.emplace_back(run, connection, senders.size());
  senders.clear();  // waits for their threads
  return run.tally.result();
}

}  // namespace pairgate::load
