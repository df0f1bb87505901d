#include "service/group_commit.hpp"

namespace pairgate::service {
namespace {

// This bounds how long a commit keeps the store from others.
constexpr std::size_t full_group_items = 16'384;

}  // namespace

GroupCommit::~GroupCommit() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void GroupCommit::add(std::span<const TaskPtr> tasks) {
  if (tasks.empty()) return;
  {
    const std::scoped_lock lock(mutex_);
    waiting_.insert(waiting_.end(), tasks.begin(), tasks.end());
  }
  changed_.notify_one();
}

std::vector<TaskPtr> GroupCommit::next_group() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
  std::vector<TaskPtr> group;
  for (std::size_t items = 0; !waiting_.empty() && items < full_group_items; waiting_.pop_front()) {
    if (!group.empty() && waiting_.front()->plan.committer != group.front()->plan.committer) break;
    items += waiting_.front()->plan.items;
    group.push_back(std::move(waiting_.front()));
  }
  return group;
}

void GroupCommit::work() {
  for (auto group = next_group(); !group.empty(); group = next_group()) {
    try {
      std::vector<Job*> jobs;
      jobs.reserve(group.size());
      for (const TaskPtr& task : group) jobs.push_back(task->job.get());
      group.front()->plan.committer(jobs);
    } catch (...) {
      for (const TaskPtr& task : group) task->error = std::current_exception();
    }
    for (const TaskPtr& task : group) finish_(*task);
    group.clear();
  }
}

}  // namespace pairgate::service
