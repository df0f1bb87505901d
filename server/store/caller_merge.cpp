// The callers of two databases, for a restore. Each database lists the revisions that each caller
// has had, so one record has followed another if its database lists the other's revision.
#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "callers/grants.hpp"
#include "store/caller_roll.hpp"
#include "store/caller_tables.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using callers::Caller;
using callers::Credential;
using sql::Statement;

constexpr std::int64_t microseconds_in_a_second = 1'000'000;

// All that one database knows of callers.
struct CallerSide {
  explicit CallerSide(Sealed from) : roll(read_roll(from)) {
    for (Statement row(from.database, "SELECT name, revision FROM caller_history"); row.next();)
      history[row.text(0)].insert(row.integer(1));
    for (Statement row(from.database, "SELECT digest FROM revoked_credentials"); row.next();)
      revoked.insert(row.get<callers::Digest>(0));
    horizon = roll.revision / microseconds_in_a_second;
    birth = from.database.integer("SELECT coalesce(min(create_time), ?) FROM versions", birth);
    for (const auto& [name, entry] : roll.entries) {
      if (entry.revision != 0) history[name].insert(entry.revision);
      is_from_before |= has_inherited(name);
      if (!entry.caller.is_sound() || entry.is_deleted) continue;
      birth = std::min(birth, entry.caller.create_time);
      horizon = std::max(horizon, entry.caller.create_time);
      for (const Credential& each : entry.caller.credentials)
        horizon = std::max(horizon, each.create_time);
    }
  }

  const RollEntry* find(const std::string& name) const {
    const auto found = roll.entries.find(name);
    return found == roll.entries.end() ? nullptr : &found->second;
  }
  const std::set<std::int64_t>& revisions(const std::string& name) const {
    static const std::set<std::int64_t> none;
    const auto found = history.find(name);
    return found == history.end() ? none : found->second;
  }
  // Whether the caller is from a release that kept no record of what it removed.
  bool has_inherited(const std::string& name) const {
    return !revisions(name).empty() && *revisions(name).begin() < 0;
  }
  // Whether something that was made at this time, and that it lacks, was removed with no record.
  bool has_removed(std::int64_t time) const {
    return is_from_before && birth <= time && time <= horizon;
  }

  Roll roll;
  std::map<std::string, std::set<std::int64_t>> history;  // with the current revisions
  std::set<callers::Digest> revoked;
  bool is_from_before = false;  // it has an inherited caller
  // It was in use from the first of these times until at least the second.
  std::int64_t birth = std::numeric_limits<std::int64_t>::max();
  std::int64_t horizon = 0;
};

std::uint32_t lower_limit(std::uint32_t a, std::uint32_t b) {
  return a == 0 || b == 0 ? std::max(a, b) : std::min(a, b);
}

bool share_a_revision(const CallerSide& a, const CallerSide& b, const std::string& name) {
  return std::ranges::any_of(a.revisions(name),
                             [&](std::int64_t each) { return b.revisions(name).contains(each); });
}

class CallerMerge {
 public:
  CallerMerge(const CallerSide& a, const CallerSide& b)
      : a_(a), b_(b), revision_(next_revision(std::max(a.roll.revision, b.roll.revision))) {}

  RollEntry merged(const std::string& name) {
    const RollEntry* const a = a_.find(name);
    const RollEntry* const b = b_.find(name);
    if (!a || !b) return a ? alone(*a, a_, b_) : alone(*b, b_, a_);
    if (!a->caller.is_sound() || !b->caller.is_sound())
      return a->caller.is_sound() ? over_corrupt(*a, a_, *b) : over_corrupt(*b, b_, *a);
    if (a_.revisions(name).contains(b->revision)) return *a;
    if (b_.revisions(name).contains(a->revision)) return *b;
    if (a->is_deleted && b->is_deleted) return *a;
    if (a->is_deleted || b->is_deleted) return deletion(name);
    return forked(a->caller, b->caller);
  }

  // No record that is kept has a credential that either database knows as revoked.
  void drop_revoked(RollEntry& entry) {
    const auto is_revoked = [&](const Credential& each) {
      return a_.revoked.contains(each.digest) || b_.revoked.contains(each.digest);
    };
    if (entry.caller.is_sound() && std::erase_if(entry.caller.credentials, is_revoked) != 0)
      entry.revision = revision_;
  }

  std::int64_t revision() const { return revision_; }
  std::vector<std::string> cut() const { return {cut_.begin(), cut_.end()}; }

 private:
  RollEntry deletion(const std::string& name) {
    cut_.insert(name);
    return {{name}, revision_, true};
  }

  RollEntry alone(const RollEntry& entry, const CallerSide& own, const CallerSide& other) {
    const Caller& caller = entry.caller;
    const bool was_removed = !entry.is_deleted && caller.is_sound() &&
                             own.has_inherited(caller.name) &&
                             other.has_removed(caller.create_time);
    return was_removed ? deletion(caller.name) : entry;
  }

  // A corrupt record may be a later one than the other, which then cannot stand in for it.
  static RollEntry over_corrupt(const RollEntry& entry, const CallerSide& own,
                                const RollEntry& corrupt) {
    const bool is_later =
        corrupt.revision == 0 || own.revisions(entry.caller.name).contains(corrupt.revision);
    return is_later || entry.is_deleted ? entry : corrupt;
  }

  RollEntry forked(const Caller& a, const Caller& b) {
    Caller both{a.name,
                callers::common_grants(a.grants, b.grants),
                lower_limit(a.rate_limit, b.rate_limit),
                {},
                std::min(a.create_time, b.create_time),
                lower_limit(a.token_quota, b.token_quota)};
    const bool lacks_removals = !share_a_revision(a_, b_, a.name);
    bool is_cut = false;
    const auto take = [&](const Caller& own, const Caller& other, const CallerSide& others) {
      is_cut |= own.grants != both.grants || own.rate_limit != both.rate_limit ||
                own.token_quota != both.token_quota;
      for (const Credential& each : own.credentials) {
        if (std::ranges::count(both.credentials, each.digest, &Credential::digest) != 0) continue;
        const bool was_removed =
            lacks_removals && others.has_removed(each.create_time) &&
            std::ranges::count(other.credentials, each.digest, &Credential::digest) == 0;
        is_cut |= was_removed;
        if (!was_removed) both.credentials.push_back(each);
      }
    };
    take(a, b, b_);
    take(b, a, a_);
    if (is_cut) cut_.insert(a.name);
    return {std::move(both), revision_};
  }

  const CallerSide& a_;
  const CallerSide& b_;
  std::int64_t revision_;  // of each record that is neither database's
  std::set<std::string> cut_;
};

bool has_same_record(const RollEntry* stored, const RollEntry& entry) {
  return stored != nullptr && stored->caller.is_sound() && stored->revision == entry.revision;
}

// Makes the database hold `roll`, where it now holds `before`, and adds what `other` remembers.
void write_callers(Sealed into, const CallerSide& before, const CallerSide& other, Roll roll) {
  sql::Database& database = into.database;
  Statement superseded(database, "INSERT INTO caller_history VALUES (?, ?) ON CONFLICT DO NOTHING");
  for (auto& [name, entry] : roll.entries) {
    entry.is_unsaved = true;
    const RollEntry* const stored = before.find(name);
    if (stored && stored->revision != 0 && stored->revision != entry.revision)
      superseded.run(name, stored->revision);
    for (const std::int64_t each : other.revisions(name)) {
      if (each != entry.revision && !before.revisions(name).contains(each))
        superseded.run(name, each);
    }
    if (has_same_record(stored, entry) && entry.caller.is_sound()) continue;
    if (entry.is_deleted) {
      erase_caller(database, name);
    } else {
      write_caller(database, entry.caller);
    }
  }
  for (const callers::Digest& digest : other.revoked) {
    if (!before.revoked.contains(digest))
      database.run("INSERT INTO revoked_credentials VALUES (?)", digest);
  }
  write_roll(into, roll);
}

}  // namespace

bool lacks_caller_changes(Sealed live, Sealed backup) {
  const CallerSide ours(live);
  const CallerSide theirs(backup);
  return std::ranges::any_of(theirs.roll.entries, [&](const auto& each) {
    const auto& [name, entry] = each;
    if (!entry.caller.is_sound() || ours.revisions(name).contains(entry.revision)) return false;
    // Of an inherited record, only its times say whether it is the later.
    const auto is_later = [&](const auto& made) { return made.create_time > ours.horizon; };
    return entry.revision > 0 || is_later(entry.caller) ||
           std::ranges::any_of(entry.caller.credentials, is_later);
  });
}

std::vector<std::string> merge_callers(Sealed into, Sealed other) {
  const CallerSide ours(into);
  const CallerSide theirs(other);
  CallerMerge merge(ours, theirs);
  Roll roll{.entries = {}, .revision = merge.revision()};
  for (const CallerSide* side : {&ours, &theirs}) {
    for (const auto& [name, entry] : side->roll.entries) {
      if (!roll.entries.contains(name)) merge.drop_revoked(roll.entries[name] = merge.merged(name));
    }
  }
  roll.hold_all();
  write_callers(into, ours, theirs, std::move(roll));
  return merge.cut();
}

}  // namespace pairgate::store
