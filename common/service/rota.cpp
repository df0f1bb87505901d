#include "service/rota.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace pairgate::service {
namespace {

constexpr std::size_t threads_per_decoder = 4;
// Others count as working for this long after one of them had a turn.
constexpr std::chrono::milliseconds company_time{50};
// Spare workers then get this fraction of the threads' time, in bursts that take this long to earn.
constexpr int spare_time_divisor = 16;
constexpr std::chrono::milliseconds spare_burst{400};
// A slice that waited long on a database must not end spare turns for minutes.
constexpr std::chrono::seconds longest_spare_pause{2};
// A caller who also waits in another queue takes cores from there too, so its time here counts this
// many times over. With less, a flood of two queues can leave another caller under 40% of one core.
constexpr int elsewhere_factor = 6;

}  // namespace

// Room for a caller with both its spare workers, and for another beside it.
std::size_t Rota::max_shared() const { return 2 * threads_ + 2; }

// Two queues may start their first worker past that, and the admin queue has the last.
std::size_t Rota::max_workers() const { return max_shared() + 3; }

bool Rota::has_company(const std::string& caller, Clock::time_point now) const {
  const Clock::time_point others_end = caller == latest_caller_ ? others_end_ : latest_end_;
  if (holdings_.size() > 1 || now < others_end + company_time) return true;
  return std::ranges::any_of(lanes_, [&](const Lane& lane) {
    return lane.tasks.next([&](const std::string& each) { return each != caller; }) != nullptr;
  });
}

bool Rota::may_start(const std::string& caller, Queue queue, Clock::time_point now) const {
  const auto holding = holdings_.find(caller);
  if (queue == Queue::admin || holding == holdings_.end() || holding->second.total < threads_)
    return true;
  return holding->second.in_queue[index(queue)] == 0 &&
         (spare_from_ <= now || !has_company(caller, now));
}

bool Rota::may_grow(Queue queue, bool is_owed) const {
  const Lane& lane = lanes_[index(queue)];
  if (lane.workers == 0) return true;
  if (queue == Queue::admin || workers_ >= max_shared()) return false;
  const std::size_t most = queue == Queue::decode
                               ? (threads_ + threads_per_decoder - 1) / threads_per_decoder
                               : threads_;
  if (is_owed) return lane.owed_workers < most;
  return lane.workers < most && (workers_ <= threads_ || 2 * lane.workers < workers_);
}

// The queue with the fewest workers is first, and then the one that has waited longest.
std::optional<Rota::Choice> Rota::choose(Clock::time_point now) const {
  const auto rank = [this](Queue queue) {
    return std::pair(lanes_[index(queue)].workers, lanes_[index(queue)].latest_turn);
  };
  std::optional<Choice> best;
  for (const Queue queue : {Queue::quick, Queue::bulk, Queue::decode, Queue::admin}) {
    const FairQueue& tasks = lanes_[index(queue)].tasks;
    if (tasks.empty() || (best && rank(best->queue) <= rank(queue))) continue;
    // It passes over only those with `threads` workers, who are few.
    const std::string* const caller =
        tasks.next([&](const std::string& each) { return may_start(each, queue, now); });
    if (!caller) continue;
    const bool is_owed = tasks.is_owed(*caller);
    if (may_grow(queue, is_owed)) best = {queue, caller, is_owed};
  }
  return best;
}

std::optional<Rota::Turn> Rota::begin(Clock::time_point now) {
  const std::optional<Choice> choice = choose(now);
  if (!choice) return std::nullopt;
  Turn turn{choice->queue, *choice->caller, choice->is_owed, false, {}};
  Lane& lane = lanes_[index(turn.queue)];
  turn.work = lane.tasks.take(turn.caller, now);
  ++lane.workers;
  lane.owed_workers += turn.is_owed ? 1 : 0;
  lane.latest_turn = ++turns_;
  if (turn.queue == Queue::admin) return turn;

  ++workers_;
  Holding& holding = holdings_[turn.caller];
  ++holding.in_queue[index(turn.queue)];
  turn.is_spare = ++holding.total > threads_;
  return turn;
}

void Rota::end(const Turn& turn, Clock::duration time, Clock::time_point now) {
  Lane& lane = lanes_[index(turn.queue)];
  lane.tasks.charge(turn.work, time, [&](const std::string& caller) {
    const bool waits_elsewhere = std::ranges::any_of(lanes_, [&](const Lane& other) {
      return &other != &lane && other.tasks.has_task_of(caller);
    });
    return waits_elsewhere ? elsewhere_factor : 1;
  });
  --lane.workers;
  lane.owed_workers -= turn.is_owed ? 1 : 0;
  if (turn.queue == Queue::admin) return;

  if (turn.is_spare && has_company(turn.caller, now)) {
    const Clock::duration pause = time * spare_time_divisor / static_cast<Clock::rep>(threads_);
    spare_from_ =
        std::min(std::max(spare_from_, now - spare_burst) + pause, now + longest_spare_pause);
  }
  if (turn.caller != latest_caller_) {
    latest_caller_ = turn.caller;
    others_end_ = latest_end_;
  }
  latest_end_ = now;
  --workers_;
  const auto holding = holdings_.find(turn.caller);
  --holding->second.in_queue[index(turn.queue)];
  if (--holding->second.total == 0) holdings_.erase(holding);
}

}  // namespace pairgate::service
