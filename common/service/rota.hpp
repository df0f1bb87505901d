#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "service/fair_queue.hpp"

namespace pairgate::service {

// The queues, and which of them may have another worker. It has no threads and reads no clock.
//
// A slice cannot be interrupted, so taking turns is not enough: a caller with one short request in
// flight would wait out a long slice for each. It is given a further worker instead, and the
// operating system shares the cores.
//
// - The quick and the bulk queue may each use `threads` workers, and decoding a quarter of that.
//   Once they have over `threads` together, only one with fewer than the rest may grow.
// - Callers who are owed time may use as many again.
// - No caller has more than `threads` of them, but for a spare one in a queue where it has none. So
//   its single calls do not wait for its own large batches. While others work too, spare workers
//   get only a small part of the time, so that flooding every queue gains little.
// - The admin queue has one worker of its own, which may wait on the disk.
class Rota {
 public:
  struct Turn {
    Queue queue = Queue::quick;
    std::string caller;  // of the first task
    bool is_owed = false;
    bool is_spare = false;
    FairQueue::Assignment work;
  };

  explicit Rota(std::size_t threads) : threads_(threads) {}

  FairQueue& operator[](Queue queue) { return lanes_[index(queue)].tasks; }
  // Turns that can run at once.
  std::size_t max_workers() const;

  // If not, it need only be asked again once a task is added or a turn ends.
  bool has_turn(Clock::time_point now) const { return choose(now).has_value(); }
  std::optional<Turn> begin(Clock::time_point now);
  // `time` is how long its work took.
  void end(const Turn& turn, Clock::duration time, Clock::time_point now);

 private:
  struct Lane {
    FairQueue tasks;
    std::size_t workers = 0;
    std::size_t owed_workers = 0;  // among them
    std::uint64_t latest_turn = 0;
  };
  struct Holding {
    std::array<std::size_t, queue_count> in_queue{};
    std::size_t total = 0;
  };
  struct Choice {
    Queue queue;
    const std::string* caller;
    bool is_owed;
  };

  static std::size_t index(Queue queue) { return static_cast<std::size_t>(queue); }
  std::size_t max_shared() const;
  bool has_company(const std::string& caller, Clock::time_point now) const;
  bool may_start(const std::string& caller, Queue queue, Clock::time_point now) const;
  bool may_grow(Queue queue, bool is_owed) const;
  std::optional<Choice> choose(Clock::time_point now) const;

  std::size_t threads_;
  std::array<Lane, queue_count> lanes_;
  std::uint64_t turns_ = 0;
  // The admin queue is left out of the rest.
  std::size_t workers_ = 0;
  std::map<std::string, Holding> holdings_;
  // Whose turn ended last, and when; and when the last of anyone else's did.
  std::string latest_caller_;
  Clock::time_point latest_end_ = Clock::time_point::min();
  Clock::time_point others_end_ = Clock::time_point::min();
  Clock::time_point spare_from_ = Clock::time_point::min();
};

}  // namespace pairgate::service
