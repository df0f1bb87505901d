#include "service/fair_queue.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

namespace pairgate::service {
namespace {

// After a slice, a task lets this many of its caller's others go first. If it let them all, then
// under overload every task would start and none would end in time.
constexpr std::size_t tasks_let_past = 3;

bool is_stale(const Task& task, Clock::time_point now) {
  return now - task.arrival > (task.deadline - task.arrival) / 2;
}

}  // namespace

std::size_t FairQueue::cost_ahead_of(const std::string& caller) const {
  const auto entry = backlogs_.find(caller);
  return entry == backlogs_.end() ? 0 : std::min(cost_, entry->second->cost * backlogs_.size());
}

void FairQueue::add(const TaskPtr& task) {
  const auto [entry, is_new] = backlogs_.try_emplace(task->caller);
  if (is_new) entry->second = order_.insert(order_.end(), {task->caller, {}});
  auto& tasks = entry->second->tasks;
  task->place = tasks.insert(tasks.end(), task);
  task->queued = true;
  ++size_;
  cost_ += task->plan.cost;
  entry->second->cost += task->plan.cost;
}

void FairQueue::remove(Task& task) {
  if (!std::exchange(task.queued, false)) return;
  const auto entry = backlogs_.find(task.caller);
  --size_;
  cost_ -= task.plan.cost;
  entry->second->cost -= task.plan.cost;
  entry->second->tasks.erase(task.place);
  if (!entry->second->tasks.empty()) return;
  order_.erase(entry->second);
  backlogs_.erase(entry);
}

// An overloaded queue that is served in order starts each task just before its deadline, and so
// completes none. A task that has used half its time therefore gives way, if a fresher one waits.
bool FairQueue::is_hopeless(const Task& task, Clock::time_point now) const {
  if (task.started > 0 || !is_stale(task, now)) return false;
  return now >= task.deadline || !is_stale(*backlogs_.at(task.caller)->tasks.back(), now);
}

void FairQueue::drop(TaskPtr task, Assignment& work) {
  remove(*task);
  work.dropped.push_back(std::move(task));
}

FairQueue::Assignment FairQueue::take(Clock::time_point now) {
  Assignment work;
  while (!empty() && is_hopeless(*order_.front().tasks.front(), now))
    drop(order_.front().tasks.front(), work);
  if (empty()) return work;

  auto& tasks = order_.front().tasks;
  order_.splice(order_.end(), order_, order_.begin());
  const TaskPtr task = tasks.front();
  work.tasks.push_back(task);
  work.slice = task->started++;
  if (task->started == task->plan.slices) {
    remove(*task);
  } else {
    const auto behind = std::next(
        tasks.begin(), static_cast<std::ptrdiff_t>(std::min(tasks.size(), tasks_let_past + 1)));
    tasks.splice(behind, tasks, task->place);
  }
  if (task->plan.merger) gather(work, now);
  return work;
}

// Takes what is waiting already, one task from each caller in turn. Nothing is waited for.
void FairQueue::gather(Assignment& work, Clock::time_point now) {
  const Job::Plan& first = work.tasks.front()->plan;
  std::size_t cost = first.cost;
  using Place = std::list<TaskPtr>::iterator;
  std::deque<std::pair<Place, Place>> cursors;
  for (Backlog& backlog : order_) cursors.emplace_back(backlog.tasks.begin(), backlog.tasks.end());

  for (; !cursors.empty(); cursors.pop_front()) {
    auto [place, end] = cursors.front();
    place = std::find_if(place, end,
                         [&](const TaskPtr& task) { return task->plan.merger == first.merger; });
    if (place == end) continue;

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

}  // namespace pairgate::service
