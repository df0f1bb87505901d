#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "service/job.hpp"

namespace pairgate::service {

using Clock = std::chrono::steady_clock;

// The encoded response, unless there is an error.
struct Outcome {
  std::exception_ptr error;
  std::string response;
};

// A job, from its arrival until its outcome.
struct Task {
  std::unique_ptr<Job> job;
  Job::Plan plan;
  std::string caller;
  // Called once, when no slice is running or ever will, and the job is gone. It must not throw.
  std::function<void(Outcome)> done;
  Clock::time_point arrival = Clock::now();
  Clock::time_point deadline = Clock::time_point::max();

  // The rest belongs to the queue and the pool.
  std::size_t started = 0;
  std::size_t running = 0;
  std::exception_ptr error{};
  bool queued = false;
  bool is_cancelled = false;
  std::list<std::shared_ptr<Task>>::iterator place{};  // while queued
};

using TaskPtr = std::shared_ptr<Task>;

// The waiting tasks of one queue, and whose turn it is. The caller who has used the least worker
// time goes next, a slice at a time, so one who sends more, or costlier work, waits longer and
// delays the others no further. This is start-time fair queueing, with each slice
// charged once its time is known.
class FairQueue {
 public:
  // A merged assignment costs no more, unless its first task alone does.
  static constexpr std::size_t max_merged_cost = 1024;
  // Callers with nothing waiting whose time is remembered. Those who used least are forgotten
  // first.
  static constexpr std::size_t max_absent = 4096;

  // After a slice, a task lets this many of its caller's others go first. If it let them all, then
  // under overload every task would start and none would end in time.
  static constexpr std::size_t tasks_let_past = 3;

  // What a worker is given.
  struct Assignment {
    // One slice of one task, or several tasks that share a merger. It may be empty.
    std::vector<TaskPtr> tasks;
    std::size_t slice = 0;
    // Never started, and not worth starting any more.
    std::vector<TaskPtr> dropped;
  };

  FairQueue() = default;
  FairQueue(const FairQueue&) = delete;
  FairQueue& operator=(const FairQueue&) = delete;

  bool empty() const { return waiting_.empty(); }
  std::size_t size() const { return size_; }
  // Those who wait, and the absent ones that it remembers.
  std::size_t callers() const { return accounts_.size(); }
  bool has_task_of(const std::string& caller) const;

  // Roughly the cost of the tasks that would run before this caller's next one, or with it.
  std::size_t cost_ahead_of(const std::string& caller) const;

  // Whose turn it is, of the waiting callers that pass the test. Null if none does.
  template <class Test>
  const std::string* next(Test test) const {
    for (const auto& [used, account] : waiting_) {
      if (test(*account->caller)) return account->caller;
    }
    return nullptr;
  }
  // Whether others have had turns that this waiting caller would have had, if it had been here.
  bool is_owed(const std::string& caller) const;

  void add(const TaskPtr& task);
  // Does nothing if the task is not waiting.
  void remove(Task& task);
  // Gives a waiting caller its turn. A task leaves the queue with its last slice.
  Assignment take(const std::string& caller, Clock::time_point now);
  // The same, for whoever is next.
  Assignment take(Clock::time_point now);
  // Merged tasks share the time by their costs. Each caller's part is multiplied by its `factor`.
  void charge(const Assignment& work, Clock::duration time,
              const std::function<int(const std::string&)>& factor);

 private:
  struct Account;
  // By the time used. Equals keep the order in which they came.
  using Order = std::multimap<Clock::duration, Account*>;

  struct Account {
    const std::string* caller = nullptr;
    Order::iterator place;  // in absent_ if it has no tasks
    std::list<TaskPtr> tasks;
    std::size_t cost = 0;
    // From this value of merged_time_, its tasks may join the turns of those who have used less.
    Clock::duration joins_from{};

    Clock::duration used() const { return place->first; }
  };

  Account& account_of(const std::string& caller);
  Order& order_of(const Account& account) { return account.tasks.empty() ? absent_ : waiting_; }
  void move(Account& account, Order& from, Clock::duration used);
  void forget_absent();
  bool is_hopeless(const Task& task, Clock::time_point now) const;
  void drop(TaskPtr task, Assignment& work);
  void gather(Assignment& work, Clock::duration first_used, Clock::time_point now);

  std::map<std::string, Account> accounts_;
  Order waiting_;
  Order absent_;
  // The most that any caller had used when it was given a turn.
  Clock::duration level_{};
  Clock::duration latest_charge_{};
  Clock::duration merged_time_{};
  std::size_t size_ = 0;
  std::size_t cost_ = 0;
};

}  // namespace pairgate::service
