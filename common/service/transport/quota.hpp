#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace pairgate::transport {

// Whom something counts against: a known caller, or else a stranger's address.
struct Holder {
  std::string name;
  bool is_known = false;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy mistakes the compiler's own comparison
  auto operator<=>(const Holder&) const = default;
};

// A bound on what clients can make a server hold, in bytes or in connections. Safe to share between
// threads.
//
// Refusing the newcomer would let one client lock the rest out by sitting still. So when it is
// full, the holder with the most gives up, from the kind that it has most of, what has been still
// for longest. A flood then pushes out only itself, even for others at its address.
class Quota {
 public:
  struct Capacity {
    std::size_t all;
    std::size_t strangers;  // together; up to a third of `all`, no caller pushes them out
    std::size_t address;    // for one stranger
  };

  static constexpr std::size_t kinds = 4;
  class Hold;

  Quota(Capacity capacity, std::function<void()> on_eviction)
      : capacity_(capacity), on_eviction_(std::move(on_eviction)) {}

  std::size_t held(bool by_known) const;
  // Evicts up to so many of the strangers' holds.
  void shed(std::size_t count);

 private:
  struct Share {
    const Holder* holder = nullptr;
    std::uint64_t seniority = 0;  // the higher, the earlier it came
    std::size_t held = 0;
    std::array<std::size_t, kinds> held_by_kind{};
    std::array<std::list<Hold*>, kinds> holds{};  // the stillest first
  };

  struct Tier {
    std::size_t held = 0;
    std::map<std::pair<std::size_t, std::uint64_t>, Share*> by_size;  // and then by seniority
  };

  using Evictions = std::vector<std::function<void()>>;

  void recount(Share& share, std::size_t kind, std::size_t less, std::size_t more);
  void attach(Hold& hold, const Holder& holder, std::size_t kind, std::size_t amount);
  void detach(Hold& hold);
  Share* share_over_limit(Share* grown);
  void evict_from(Share& share, Evictions& evictions);
  void announce(const Evictions& evictions) const;

  Capacity capacity_;
  std::function<void()> on_eviction_;
  mutable std::mutex mutex_;
  std::map<Holder, Share> shares_;
  std::uint64_t next_seniority_ = UINT64_MAX;
  Tier strangers_;
  Tier known_;
};

class Quota::Hold {
 public:
  // `evict` may be called from any thread, even after this is gone. The amount has then been taken
  // back already, and set() does nothing more.
  Hold(Quota& quota, std::function<void()> evict) : quota_(quota), evict_(std::move(evict)) {}
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold();

  // Also counts as movement. It may evict any hold, this one too.
  void set(const Holder& holder, std::size_t kind, std::size_t amount);

 private:
  friend class Quota;

  Quota& quota_;
  std::function<void()> evict_;  // empty once evicted
  Share* share_ = nullptr;
  std::size_t kind_ = 0;
  std::size_t amount_ = 0;
  std::list<Hold*>::iterator place_;
};

}  // namespace pairgate::transport
