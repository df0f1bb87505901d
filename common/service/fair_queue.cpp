#include "service/fair_queue.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <string_view>
#include <utility>

namespace pairgate::service {
namespace {

// The turns that a caller missed while it had nothing waiting are made up to it, but only this far,
// and less when many wait. Without that, one who waits for each answer would lose a whole slice of
// another's for each of its own.
constexpr Clock::duration max_owed = std::chrono::milliseconds(200);
// Callers who are this close count as equals.
constexpr Clock::duration slight_lead = std::chrono::milliseconds(2);
constexpr Clock::duration max_entry_charge = std::chrono::milliseconds(20);
// The callers and tasks that a merged turn may pass over.
constexpr std::size_t max_passed_over = 2 * FairQueue::max_merged_cost;

bool is_stale(const Task& task, Clock::time_point now) {
  return now - task.arrival > (task.deadline - task.arrival) / 2;
}

// `own` is 1 if the task itself is at the front.
std::list<TaskPtr>::iterator place_after_slice(std::list<TaskPtr>& tasks, std::size_t own) {
  return std::next(tasks.begin(), static_cast<std::ptrdiff_t>(
                                      std::min(tasks.size(), FairQueue::tasks_let_past + own)));
}

}  // namespace

bool FairQueue::has_task_of(const std::string& caller) const {
  if (empty()) return false;
  const auto entry = accounts_.find(caller);
  return entry != accounts_.end() && !entry->second.tasks.empty();
}

std::size_t FairQueue::cost_ahead_of(const std::string& caller) const {
  const auto entry = accounts_.find(caller);
  return entry == accounts_.end() ? 0 : std::min(cost_, entry->second.cost * waiting_.size());
}

bool FairQueue::is_owed(const std::string& caller) const {
  return accounts_.at(caller).used() + slight_lead < level_;
}

// A newcomer starts as if it had just had a turn. Otherwise a stream of new names would always be
// first, and nobody who had been served once would be served again.
FairQueue::Account& FairQueue::account_of(const std::string& caller) {
  const auto [entry, is_new] = accounts_.try_emplace(caller);
  Account& account = entry->second;
  if (is_new) {
    account.caller = &entry->first;
    account.place = absent_.emplace(level_ + std::min(latest_charge_, max_entry_charge), &account);
  }
  return account;
}

void FairQueue::move(Account& account, Order& from, Clock::duration used) {
  auto node = from.extract(account.place);
  node.key() = used;
  account.place = order_of(account).insert(std::move(node));
}

void FairQueue::forget_absent() {
  while (absent_.size() > max_absent) {
    accounts_.erase(accounts_.find(*absent_.begin()->second->caller));
    absent_.erase(absent_.begin());
  }
}

void FairQueue::add(const TaskPtr& task) {
  Account& account = account_of(task->caller);
  task->place = account.tasks.insert(
      task->started > 0 ? place_after_slice(account.tasks, 0) : account.tasks.end(), task);
  task->queued = true;
  ++size_;
  cost_ += task->plan.cost;
  account.cost += task->plan.cost;
  if (account.tasks.size() == 1)
    move(account, absent_,
         std::max(account.used(), level_ - max_owed / (1 + std::ssize(waiting_))));
}

void FairQueue::remove(Task& task) {
  if (!std::exchange(task.queued, false)) return;
  Account& account = accounts_.at(task.caller);
  --size_;
  cost_ -= task.plan.cost;
  account.cost -= task.plan.cost;
  account.tasks.erase(task.place);
  if (!account.tasks.empty()) return;
  move(account, waiting_, account.used());
  forget_absent();
}

// An overloaded queue that is served in order starts each task just before its deadline, and so
// completes none. A task that has used half its time therefore gives way, if a fresher one waits.
bool FairQueue::is_hopeless(const Task& task, Clock::time_point now) const {
  if (task.started > 0 || !is_stale(task, now)) return false;
  return now >= task.deadline || !is_stale(*accounts_.at(task.caller).tasks.back(), now);
}

void FairQueue::drop(TaskPtr task, Assignment& work) {
  remove(*task);
  work.dropped.push_back(std::move(task));
}

FairQueue::Assignment FairQueue::take(Clock::time_point now) {
  return empty() ? Assignment() : take(*waiting_.begin()->second->caller, now);
}

// The account, and so `caller`, may be forgotten as soon as its last task leaves.
FairQueue::Assignment FairQueue::take(const std::string& caller, Clock::time_point now) {
  Assignment work;
  Account& account = accounts_.at(caller);
  auto& tasks = account.tasks;
  while (is_hopeless(*tasks.front(), now)) {
    const bool is_last = tasks.size() == 1;
    drop(tasks.front(), work);
    if (is_last) return work;
  }

  const Clock::duration used = std::max(account.used(), level_ - max_owed);
  level_ = std::max(level_, used);
  move(account, waiting_, used);
  const TaskPtr task = tasks.front();
  if (task->plan.merger) account.joins_from = Clock::duration::max();
  work.tasks.push_back(task);
  work.slice = task->started++;
  if (task->started == task->plan.slices) {
    remove(*task);
  } else {
    tasks.splice(place_after_slice(tasks, 1), tasks, task->place);
  }
  if (task->plan.merger) gather(work, used, now);
  return work;
}

// Takes what is waiting already, one task from each caller in turn. Nothing is waited for.
//
// Merged tasks all end together, so a caller who has used more sits out for as long as its last
// merged turn took. It is no longer, since a crowd's small turns could otherwise fill every worker.
void FairQueue::gather(Assignment& work, Clock::duration first_used, Clock::time_point now) {
  const Job::Plan& first = work.tasks.front()->plan;
  std::size_t cost = first.cost;
  std::size_t passed_over = 0;
  using Place = std::list<TaskPtr>::iterator;
  std::deque<std::pair<Place, Place>> cursors;
  for (const auto& [used, account] : waiting_) {
    if (used <= first_used + slight_lead || account->joins_from <= merged_time_) {
      cursors.emplace_back(account->tasks.begin(), account->tasks.end());
    } else {
      ++passed_over;
    }
    if (cursors.size() + passed_over == max_merged_cost) break;
  }

  for (; !cursors.empty() && passed_over < max_passed_over; cursors.pop_front()) {
    auto [place, end] = cursors.front();
    place = std::find_if(place, end, [&](const TaskPtr& task) {
      return task->plan.merger == first.merger || ++passed_over == max_passed_over;
    });
    if (place == end || passed_over == max_passed_over) continue;

    const TaskPtr task = *place;
    if (++place != end) cursors.emplace_back(place, end);
    if (is_hopeless(*task, now)) {
      drop(task, work);
      continue;
    }
    cost += task->plan.cost;
    if (cost > max_merged_cost) return;
    ++task->started;
    remove(*task);
    work.tasks.push_back(task);
  }
}

void FairQueue::charge(const Assignment& work, Clock::duration time,
                       const std::function<int(const std::string&)>& factor) {
  if (work.tasks.empty()) return;
  const bool is_merged = work.tasks.front()->plan.merger != nullptr;
  if (is_merged) merged_time_ += time;

  std::map<std::string_view, Clock::rep> costs;
  Clock::rep all_costs = 0;
  for (const TaskPtr& task : work.tasks) {
    const auto cost =
        static_cast<Clock::rep>(std::clamp<std::size_t>(task->plan.cost, 1, max_merged_cost));
    costs[task->caller] += cost;
    all_costs += cost;
  }
  for (const auto& [caller, cost] : costs) {
    Account& account = account_of(std::string(caller));
    latest_charge_ = time * cost / all_costs * factor(*account.caller);
    Clock::duration used = account.used();
    if (is_merged) {
      account.joins_from = merged_time_ + latest_charge_;
      // Joining others' turns does not raise the level, so that debt could grow without end.
      used = std::min(used, level_ + max_owed);
    }
    move(account, order_of(account), used + latest_charge_);
  }
  forget_absent();
}

}  // namespace pairgate::service
