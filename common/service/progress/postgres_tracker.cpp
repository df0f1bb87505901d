// Replicas commit side by side, so each counts its own commits: see replica_marks.hpp. The
// database's count only rises with a start, a setback, or a change in how it is replicated.
#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <condition_variable>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/hex.hpp"
#include "openssl/random.hpp"
#include "postgres/session.hpp"
#include "progress/standing.hpp"
#include "progress/tracker.hpp"

namespace pairgate::progress {
namespace {

using sql::Database;
using Clock = std::chrono::steady_clock;

// A replica checks each second, and gives up on a server that has gone after three.
constexpr std::chrono::seconds check_in_time{5};
// A caller is told to come again, well before its own patience ends.
constexpr std::chrono::seconds reading_patience{1};
// For the transactions of record(), which run alone.
constexpr std::size_t recording_lane = 0;

std::string new_replica_name() {
  std::array<std::uint8_t, 8> bytes{};
  openssl::fill_random(bytes);
  return to_hex(bytes);
}

class PostgresTracker final : public Tracker {
 public:
  using Tracker::Tracker;

  void check(Database& database) override {
    std::optional<std::string> weakness = postgres::why_not_durable(database);
    {
      const std::scoped_lock lock(mutex_);
      weakness_ = std::move(weakness);
    }
    settle(database, Need::upkeep);
    write_own_mark(false);
    writer().sync();
  }

  std::optional<sql::Statement> checked_row(Database& database, const std::string& query) override {
    while (true) {
      if (auto row = row_if(database, expected(), query)) return row;
      await(database, Need::reading);
      if (!sql::Statement(database, query).next()) return std::nullopt;
    }
  }

  std::optional<Setback> find_setback(Database& database) override {
    const Bytes id = identified(database).id;
    const std::vector<Neighbour> others = neighbours(mark_file(state(), id), name_);
    const ReplicaMark own = own_mark(id);
    Position position = position_of(database);
    position.id = id;
    return find(database, position, standing_of(database), own, others);
  }

  void leave(Database& database) override {
    // Not a writer's transaction, which might have to wait for a lock or for a standby.
    database.execute("BEGIN; SET LOCAL synchronous_commit = off");
    check_out(database, name_);
    database.execute("COMMIT");
  }

  std::optional<std::string> problem() const override {
    const std::scoped_lock lock(mutex_);
    return weakness_ ? weakness_ : Tracker::problem();
  }

  Write::Ticket begin(Database& database, sql::Access access) override {
    Write::Ticket ticket = take_lane();
    try {
      for (;; await(database, Need::writing)) {
        const Expected now = expected();
        ticket.id = now.id;
        ticket.count = now.count;
        if (begin_if(database, now, access, ticket.lane, ticket.commits)) return ticket;
      }
    } catch (...) {
      give_back(ticket);
      throw;
    }
  }

  void commit(Database& database, const Write::Ticket& ticket) override {
    database.driver().commit();
    acknowledge(ticket);
  }

  void give_back(const Write::Ticket& ticket) noexcept override {
    const std::scoped_lock lock(mutex_);
    taken_[ticket.lane] = false;
    lane_is_free_.notify_one();
  }

 private:
  enum class Need { reading, writing, upkeep };

  Expected expected() const {
    const std::scoped_lock lock(mutex_);
    return expected_;
  }

  ReplicaMark own_mark(const Bytes& id) const {
    const std::scoped_lock lock(mutex_);
    return id == expected_.id ? expected_.mark : ReplicaMark{name_};
  }

  // A number is never used twice, since a commit that seemed to fail may have been made.
  Write::Ticket take_lane() {
    std::unique_lock lock(mutex_);
    lane_is_free_.wait(lock, [this] { return !taken_.all(); });
    std::size_t lane = 0;
    while (taken_[lane]) ++lane;
    taken_[lane] = true;
    return {.lane = lane, .commits = ++begun_};
  }

  void acknowledge(const Write::Ticket& ticket) {
    {
      const std::scoped_lock lock(mutex_);
      if (ticket.id != expected_.id) return;
      ReplicaMark& mark = expected_.mark;
      mark.era = std::max(mark.era, ticket.count);
      mark.commits[ticket.lane] = std::max(mark.commits[ticket.lane], ticket.commits);
    }
    write_own_mark(true);
  }

  void write_own_mark(bool has_risen) {
    const Expected now = expected();
    const std::filesystem::path file = replica_file(mark_file(state(), now.id), name_);
    const Numbers numbers = now.mark.numbers();
    if (has_risen || writer().problem() || read_mark(file) != numbers)
      writer().raise(file, numbers);
  }

  void expect(const Position& position, const Host& host) {
    const std::scoped_lock lock(mutex_);
    if (position.id != expected_.id) {
      expected_ = {position.id, 0, {}, {name_}};
      running_.reset();
      if (auto held = try_replica_lock(replica_file(mark_file(state(), position.id), name_)))
        running_.emplace(std::move(*held));
    }
    expected_.count = std::max(expected_.count, position.count);
    if (host.life != expected_.life) life_began_ = Clock::now();
    expected_.life = host.life;
  }

  bool has_waited_enough(const Host& host) const {
    const std::scoped_lock lock(mutex_);
    return host.life == expected_.life && Clock::now() - life_began_ >= check_in_time;
  }

  void await(Database& database, Need need) {
    for (const Clock::time_point began = Clock::now(); settle(database, need);) {
      if (need == Need::reading && Clock::now() - began >= reading_patience) {
        throw sql::Error(sql::Error::Kind::unreachable,
                         "PostgreSQL has restarted, and other replicas have yet to check that it "
                         "has their commits");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
  }

  // A standby that is named but absent would hold up the commit, and readers have no need of it.
  static bool is_to_be_synchronous(const Standing& standing, Need need) {
    if (standing.recorded.is_synchronous)
      return standing.actual.is_synchronous || need == Need::reading;
    return standing.actual.is_synchronous && standing.has_standby && need == Need::upkeep;
  }

  // Gives whether replicas are still awaited. Takes the writers' lock only if it has to.
  bool settle(Database& database, Need need) {
    // First, since others may commit meanwhile.
    const Expected before = expected();
    const std::int64_t mark = highest(before.id);
    const Standing standing = standing_of(database);
    const Position position = position_of(database);
    const Host& host = standing.recorded;
    if (position.id.empty() || position.id != before.id || position.is_backup ||
        position.count < mark || standing.has_new_life() || host.life != before.life ||
        is_to_be_synchronous(standing, need) != host.is_synchronous ||
        (host.is_waiting && has_waited_enough(host)) ||
        compare(database, position, before.mark) != Commits::kept)
      return record(database, need);
    note_seen(position);
    expect(position, host);
    return host.is_waiting;
  }

  std::optional<Setback> find(Database& database, const Position& position,
                              const Standing& standing, const ReplicaMark& own,
                              const std::vector<Neighbour>& others) const {
    if (position.is_backup) return judge(position);
    const auto& [recorded, actual, has_standby] = standing;
    if (!recorded.life.empty() && !recorded.is_synchronous && actual.system == recorded.system &&
        actual.timeline > recorded.timeline) {
      return setback(Setback::Kind::failover,
                     "PostgreSQL has failed over or been recovered, to timeline " +
                         std::to_string(actual.timeline) +
                         ", and may have lost commits, since its replication was not synchronous",
                     position.id);
    }
    const auto is_lost = [&](const ReplicaMark& mark) {
      return compare(database, position, mark) == Commits::lost;
    };
    if (!judge(position) && !is_lost(own) &&
        std::none_of(others.begin(), others.end(),
                     [&](const Neighbour& other) { return is_lost(other.mark); }))
      return std::nullopt;
    return setback(Setback::Kind::behind,
                   "the database has gone back in time (it lacks commits that were acknowledged)",
                   position.id);
  }

  bool record(Database& database, Need need) {
    sql::Transaction alone(database, sql::Access::write);
    const Standing standing = standing_of(database);
    Position position = identified(database);
    const std::vector<Neighbour> others = neighbours(mark_file(state(), position.id), name_);
    ReplicaMark own = own_mark(position.id);
    const std::optional<Setback> found = find(database, position, standing, own, others);

    Host host = standing.actual;
    host.is_synchronous = is_to_be_synchronous(standing, need);
    const bool is_counted = found || own.commits[recording_lane] == 0 ||
                            host.is_synchronous != standing.recorded.is_synchronous;
    if (is_counted) {
      for (const Neighbour& other : others)
        position.count = std::max(position.count, found ? other.mark.era : 0);
      advance(database, position, found);
      own.commits[recording_lane] = position.count;
      prune_replicas(database, position.count);
    } else {
      // If a mere check-in is lost it is made again, so it need not wait for a standby.
      database.execute("SET LOCAL synchronous_commit = local");
    }

    if (standing.has_new_life()) await_running_replicas(database);
    // Once there is a setback, the others could tell of nothing worse.
    if (found || has_waited_enough(host)) stop_awaiting(database, /*have_gone=*/!found);
    check_in(database, own, position.count);
    for (const Neighbour& other : others) {
      if (other.lock) check_out(database, other.mark.replica);
    }
    record_host(database, host);
    alone.commit();

    note(position.id, position.count);
    expect(position, host);
    if (is_counted) {
      acknowledge({position.id, position.count, 0, recording_lane, position.count});
      inherit(others);
    }
    announce(found);
    return host.is_waiting;
  }

  // A database that has this replica's latest commit has all of theirs, so its mark does for them.
  void inherit(const std::vector<Neighbour>& others) {
    if (writer().problem()) return;
    writer().sync();
    std::error_code ignored;
    for (const Neighbour& other : others) {
      if (other.lock) std::filesystem::remove(other.file, ignored);
    }
  }

  const std::string name_ = new_replica_name();

  mutable std::mutex mutex_;
  Expected expected_;
  Clock::time_point life_began_;  // as far as this process knows
  std::optional<FileLock> running_;
  std::optional<std::string> weakness_;
  std::int64_t begun_ = 0;
  std::bitset<lane_count> taken_{1U << recording_lane};
  std::condition_variable lane_is_free_;
};

}  // namespace

std::unique_ptr<Tracker> postgres_tracker(std::filesystem::path state, Hooks hooks) {
  return std::make_unique<PostgresTracker>(std::move(state), std::move(hooks));
}

}  // namespace pairgate::progress
