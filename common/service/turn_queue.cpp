#include "service/turn_queue.hpp"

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

std::size_t TurnQueue::cost_ahead_of(const std::string& caller) const {
  const auto entry = lines_.find(caller);
  return entry == lines_.end() ? 0 : std::min(cost_, entry->second->cost * lines_.size());
}

void TurnQueue::add(const TaskPtr& task) {
  const auto [entry, is_new] = lines_.try_emplace(task->caller);
  if (is_new) entry->second = order_.insert(order_.end(), {task->caller, {}});
  auto& tasks = entry->second->tasks;
  task->place = tasks.insert(tasks.end(), task);
  task->queued = true;
  ++size_;
  cost_ += task->plan.cost;
  entry->second->cost += task->plan.cost;
}

void TurnQueue::remove(Task& task) {
  if (!std::exchange(task.queued, false)) return;
  const auto entry = lines_.find(task.caller);
  --size_;
  cost_ -= task.plan.cost;
  entry->second->cost -= task.plan.cost;
  entry->second->tasks.erase(task.place);
  if (!entry->second->tasks.empty()) return;
  order_.erase(entry->second);
  lines_.erase(entry);
}

// An overloaded queue that is served in order starts each task just before its deadline, and so
// completes none. A task that has used half its time therefore gives way, if a fresher one waits.
bool TurnQueue::is_hopeless(const Task& task, Clock::time_point now) const {
  if (task.started > 0 || !is_stale(task, now)) return false;
  return now >= task.deadline || !is_stale(*lines_.at(task.caller)->tasks.back(), now);
}

void TurnQueue::drop(TaskPtr task, Turn& turn) {
  remove(*task);
  turn.dropped.push_back(std::move(task));
}

TurnQueue::Turn TurnQueue::take(Clock::time_point now) {
  Turn turn;
  while (!empty() && is_hopeless(*order_.front().tasks.front(), now))
    drop(order_.front().tasks.front(), turn);
  if (empty()) return turn;

  auto& tasks = order_.front().tasks;
  order_.splice(order_.end(), order_, order_.begin());
  const TaskPtr task = tasks.front();
  turn.tasks.push_back(task);
  turn.slice = task->started++;
  if (task->started == task->plan.slices) {
    remove(*task);
  } else {
    const auto behind = std::next(
        tasks.begin(), static_cast<std::ptrdiff_t>(std::min(tasks.size(), tasks_let_past + 1)));
    tasks.splice(behind, tasks, task->place);
  }
  if (task->plan.merger) gather(turn, now);
  return turn;
}

// Takes what is waiting already, one task from each caller in turn. Nothing is waited for.
void TurnQueue::gather(Turn& turn, Clock::time_point now) {
  const Job::Plan& first = turn.tasks.front()->plan;
  std::size_t cost = first.cost;
  using Place = std::list<TaskPtr>::iterator;
  std::deque<std::pair<Place, Place>> cursors;
  for (Line& line : order_) cursors.emplace_back(line.tasks.begin(), line.tasks.end());

  for (; !cursors.empty(); cursors.pop_front()) {
    auto [place, end] = cursors.front();
    place = std::find_if(place, end,
                         [&](const TaskPtr& task) { return task->plan.merger == first.merger; });
    if (place == end) continue;

    const TaskPtr task = *place;
    if (++place != end) cursors.emplace_back(place, end);
    if (is_hopeless(*task, now)) {
      drop(task, turn);
      continue;
    }
    cost += task->plan.cost;
    if (cost > max_merged_cost) return;
    ++task->started;
    remove(*task);
    turn.tasks.push_back(task);
  }
}

}  // namespace pairgate::service
