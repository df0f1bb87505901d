#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>
#include <thread>

#include "service/fair_queue.hpp"

namespace pairgate::service {

// Group commit. One thread runs the committer of all the tasks that came while it was busy, and
// then finishes them. If the committer throws, they all fail.
class GroupCommit {
 public:
  explicit GroupCommit(void (*finish)(Task&)) : finish_(finish) {}
  // Waits for the tasks that remain.
  ~GroupCommit();

  void add(std::span<const TaskPtr> tasks);

 private:
  void work();
  // Empty once it is stopping and there are none left.
  std::vector<TaskPtr> next_group();

  void (*finish_)(Task&);
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<TaskPtr> waiting_;
  bool stopping_ = false;
  std::thread thread_{[this] { work(); }};
};

}  // namespace pairgate::service
