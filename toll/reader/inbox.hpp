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
class Coverage {
 public:
  explicit Coverage(Seconds start) : since_(start) {}

  void miss(Seconds from, Seconds until);
  void move(Seconds time, Place from, Place to);

  // Takes over what `later` has noted.
  void add(const Coverage& later);
  void forget_before(Seconds time);

  // Whether the reader listened, within `metres` of the place, through the whole window.
  bool covers(const Seen& seen, double metres) const;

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
  Coverage coverage{0};
};

// Safe to share between threads.
class Inbox {
 public:
  // With no clock it uses the system's.
  Inbox(Clock clock, Place place) : clock_(std::move(clock)), place_(place) {}

  Seconds now();

  // These two return false if it is full.
  bool add(Broadcast broadcast, std::string_view source);
  bool add(Passage passage);
  void miss(Seconds from, Seconds until);
  void move_to(Place place);
  Delivery take();

 private:
  Seconds read_clock();
  Seconds read_system_clock();

  std::mutex mutex_;
  Clock clock_;
  Place place_;
  Seconds last_time_ = 0;
  std::optional<std::chrono::nanoseconds> offset_;
  Delivery waiting_;
};

}  // namespace pairgate::toll::reader
