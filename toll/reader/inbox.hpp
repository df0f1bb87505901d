// Where the radio and the camera leave what they get, and where outages are noted.
#pragma once

#include <chrono>
#include <mutex>
#include <utility>

#include "reader/reader.hpp"

namespace pairgate::toll::reader {

// Of datagrams that wait, of those that are remembered, and of passages that wait.
inline constexpr std::size_t max_items = std::size_t{1} << 16;
// How long a broadcast is remembered, and so how late the camera may be.
inline constexpr Seconds memory_span = 2 * minute;

// By the reader's clock, and at its place.
struct Datagram {
  Seconds time = 0;
  Place place{};
  std::string source;
  Broadcast broadcast;
};

struct Seen {
  Passage passage;
  Seconds arrival = 0;
  Place place{};
};

// When and where the reader was listening.
class Attendance {
 public:
  explicit Attendance(Seconds start) : since_(start) {}

  void miss(Seconds from, Seconds until) {
    if (gaps_.empty() || (from > gaps_.back().until + 1 && gaps_.size() < most)) {
      gaps_.push_back({from, until});
    } else {
      gaps_.back() = {std::min(from, gaps_.back().from), std::max(until, gaps_.back().until)};
    }
  }

  void move(Seconds time, Place from, Place to) {
    if (moves_.size() < most) {
      moves_.push_back({time, from, to});
    } else {
      miss(time, time);
    }
  }

  // Takes over what `later` has noted.
  void add(const Attendance& later) {
    for (const Gap& gap : later.gaps_) miss(gap.from, gap.until);
    for (const Move& each : later.moves_) move(each.time, each.from, each.to);
  }

  void forget_before(Seconds time) {
    since_ = std::max(since_, time);
    std::erase_if(gaps_, [&](const Gap& gap) { return gap.until < since_; });
    std::erase_if(moves_, [&](const Move& each) { return each.time < since_; });
  }

  // Whether the reader listened, within `metres` of the place, through the whole window.
  bool covers(const Seen& seen, double metres) const {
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

 private:
  static constexpr std::size_t most = 4096;

  struct Gap {
    Seconds from;
    Seconds until;
  };
  struct Move {
    Seconds time;
    Place from;
    Place to;
  };

  Seconds since_;
  std::vector<Gap> gaps_;
  std::vector<Move> moves_;
};

struct Delivery {
  Seconds time = 0;
  bool clock_stepped = false;
  std::vector<Datagram> datagrams{};
  std::vector<Seen> passages{};
  Attendance attendance{0};
};

// Safe to share between threads.
class Inbox {
 public:
  // With no clock it uses the system's.
  Inbox(Clock clock, Place place) : clock_(std::move(clock)), place_(place) {}

  Seconds now() {
    const std::lock_guard lock(mutex_);
    return read_clock();
  }

  // These two return false if it is full.
  bool add(Broadcast broadcast, std::string_view source) {
    const std::lock_guard lock(mutex_);
    const Seconds time = read_clock();
    if (waiting_.datagrams.size() == max_items) {
      waiting_.attendance.miss(time, time);
      return false;
    }
    waiting_.datagrams.push_back({time, place_, std::string(source), std::move(broadcast)});
    return true;
  }

  bool add(Passage passage) {
    const std::lock_guard lock(mutex_);
    if (waiting_.passages.size() == max_items) return false;
    waiting_.passages.push_back({std::move(passage), read_clock(), place_});
    return true;
  }

  void miss(Seconds from, Seconds until) {
    const std::lock_guard lock(mutex_);
    waiting_.attendance.miss(from, until);
  }

  void move_to(Place place) {
    const std::lock_guard lock(mutex_);
    if (place != place_) waiting_.attendance.move(read_clock(), place_, place);
    place_ = place;
  }

  Delivery take() {
    const std::lock_guard lock(mutex_);
    waiting_.time = read_clock();
    return std::exchange(waiting_, {});
  }

 private:
  Seconds read_clock() {
    const Seconds time = clock_ ? clock_() : read_system_clock();
    if (time < last_time_) waiting_.clock_stepped = true;
    return last_time_ = time;
  }

  // The steady clock stands still while the machine sleeps, so that counts as a step too.
  Seconds read_system_clock() {
    namespace chrono = std::chrono;
    const auto wall = chrono::system_clock::now().time_since_epoch();
    const chrono::nanoseconds offset = wall - chrono::steady_clock::now().time_since_epoch();
    if (offset_ && chrono::abs(offset - *offset_) > chrono::seconds(1))
      waiting_.clock_stepped = true;
    offset_ = offset;
    return chrono::floor<chrono::seconds>(wall).count();
  }

  std::mutex mutex_;
  Clock clock_;
  Place place_;
  Seconds last_time_ = 0;
  std::optional<std::chrono::nanoseconds> offset_;
  Delivery waiting_;
};

}  // namespace pairgate::toll::reader
