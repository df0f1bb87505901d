#include "reader/inbox.hpp"

#include <algorithm>
#include <utility>

namespace pairgate::toll::reader {

void Coverage::miss(Seconds from, Seconds until) {
  if (gaps_.empty() || (from > gaps_.back().until + 1 && gaps_.size() < most)) {
    gaps_.push_back({from, until});
  } else {
    gaps_.back() = {std::min(from, gaps_.back().from), std::max(until, gaps_.back().until)};
  }
}

void Coverage::move(Seconds time, Place from, Place to) {
  if (moves_.size() < most) {
    moves_.push_back({time, from, to});
  } else {
    miss(time, time);
  }
}

void Coverage::add(const Coverage& later) {
  for (const Gap& gap : later.gaps_) miss(gap.from, gap.until);
  for (const Move& each : later.moves_) move(each.time, each.from, each.to);
}

void Coverage::forget_before(Seconds time) {
  since_ = std::max(since_, time);
  std::erase_if(gaps_, [&](const Gap& gap) { return gap.until < since_; });
  std::erase_if(moves_, [&](const Move& each) { return each.time < since_; });
}

bool Coverage::covers(const Seen& seen, double metres) const {
  const Seconds from = seen.passage.time - passage_window;
  const Seconds until = seen.passage.time + passage_window;
  const auto overlaps = [&](const Gap& gap) { return gap.from <= until && gap.until >= from; };
  const auto strays = [&](const Move& each) {
    return each.time > from && each.time <= std::max(until, seen.arrival) &&
           std::max(metres_between(each.from, seen.place), metres_between(each.to, seen.place)) >
               metres;
  };
  return from >= since_ && std::none_of(gaps_.begin(), gaps_.end(), overlaps) &&
         std::none_of(moves_.begin(), moves_.end(), strays);
}

Seconds Inbox::now() {
  const std::lock_guard lock(mutex_);
  return read_clock();
}

bool Inbox::add(Broadcast broadcast, std::string_view source) {
  const std::lock_guard lock(mutex_);
  const Seconds time = read_clock();
  if (waiting_.datagrams.size() == max_items) {
    waiting_.coverage.miss(time, time);
    return false;
  }
  waiting_.datagrams.push_back({time, place_, std::string(source), std::move(broadcast)});
  return true;
}

bool Inbox::add(Passage passage) {
  const std::lock_guard lock(mutex_);
  if (waiting_.passages.size() == max_items) return false;
  waiting_.passages.push_back({std::move(passage), read_clock(), place_});
  return true;
}

void Inbox::miss(Seconds from, Seconds until) {
  const std::lock_guard lock(mutex_);
  waiting_.coverage.miss(from, until);
}

void Inbox::move_to(Place place) {
  const std::lock_guard lock(mutex_);
  if (place != place_) waiting_.coverage.move(read_clock(), place_, place);
  place_ = place;
}

Delivery Inbox::take() {
  const std::lock_guard lock(mutex_);
  waiting_.time = read_clock();
  return std::exchange(waiting_, {});
}

Seconds Inbox::read_clock() {
  const Seconds time = clock_ ? clock_() : read_system_clock();
  if (time < last_time_) waiting_.clock_stepped = true;
  return last_time_ = time;
}

// The steady clock stands still while the machine sleeps, so that counts as a step too.
Seconds Inbox::read_system_clock() {
  namespace chrono = std::chrono;
  const auto wall = chrono::system_clock::now().time_since_epoch();
  const chrono::nanoseconds offset = wall - chrono::steady_clock::now().time_since_epoch();
  if (offset_ && chrono::abs(offset - *offset_) > chrono::seconds(1)) waiting_.clock_stepped = true;
  offset_ = offset;
  return chrono::floor<chrono::seconds>(wall).count();
}

}  // namespace pairgate::toll::reader
