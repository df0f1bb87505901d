#include "store/caller_roll.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "callers/registry.hpp"
#include "postgres/array.hpp"
#include "store/change_log.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using callers::Caller;
using sql::Database;
using sql::Statement;

constexpr std::size_t doubt_bits = 62;
// The year 9999, which leaves room to count on.
constexpr std::int64_t latest_time = 253'402'300'800'000'000;

std::int64_t doubts_of(const Caller& caller) {
  std::int64_t doubts = caller.grants_in_doubt ? 1 : 0;
  for (std::size_t i = 0; i < std::min(caller.credentials.size(), doubt_bits); ++i)
    doubts |= caller.credentials[i].is_held ? std::int64_t{2} << i : 0;
  return doubts;
}

void set_doubts(Caller& caller, std::int64_t doubts) {
  caller.grants_in_doubt = (doubts & 1) != 0;
  for (std::size_t i = 0; i < std::min(caller.credentials.size(), doubt_bits); ++i)
    caller.credentials[i].is_held = (doubts >> (i + 1) & 1) != 0;
}

void condemn(RollEntry& entry, Caller::Record record) {
  Caller claimed{.name = entry.caller.name, .credentials = entry.caller.credentials};
  claimed.set_doubt(false);
  claimed.record = record;
  entry.caller = std::move(claimed);
  entry.is_deleted = false;
}

// Writes states, on PostgreSQL many in a statement.
class StateWriter {
 public:
  explicit StateWriter(Database& database)
      : takes_arrays_(database.dialect() == sql::Dialect::postgres),
        insert_(database, std::string("INSERT INTO caller_states ") +
                              database.either("VALUES", "SELECT * FROM unnest") +
                              " (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET revision ="
                              " excluded.revision, doubts = excluded.doubts, tag = excluded.tag") {}

  void add(const std::string& name, CallerState state, ByteView tag) {
    if (!takes_arrays_) {
      insert_.run(name, state.revision, state.doubts, tag);
      return;
    }
    constexpr std::size_t batch_size = 5000;
    batch_.names.add(std::string_view(name));
    batch_.revisions.add(state.revision);
    batch_.doubts.add(state.doubts);
    batch_.tags.add(tag);
    if (batch_.names.size() == batch_size) flush();
  }

  void flush() {
    if (batch_.names.size() == 0) return;
    insert_.run(batch_.names.encoded(), batch_.revisions.encoded(), batch_.doubts.encoded(),
                batch_.tags.encoded());
    batch_ = {};
  }

 private:
  struct Batch {
    postgres::Array names{postgres::Type::text};
    postgres::Array revisions{postgres::Type::integer};
    postgres::Array doubts{postgres::Type::integer};
    postgres::Array tags{postgres::Type::bytes};
  };

  bool takes_arrays_;
  Statement insert_;
  Batch batch_;
};

void put_root(Database& database, ByteView sealed) {
  database.run(
      "INSERT INTO caller_root VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET sealed = "
      "excluded.sealed",
      sealed);
}

// Those that the caller has, and `kept` does not.
void note_revocations(Database& database, const std::string& name, const Caller* kept) {
  database.run(
      "INSERT INTO revoked_credentials SELECT digest FROM credentials WHERE caller = ?"
      " ON CONFLICT DO NOTHING",
      name);
  if (!kept) return;
  for (const callers::Credential& each : kept->credentials)
    database.run("DELETE FROM revoked_credentials WHERE digest = ?", each.digest);
}

// Finds the one state that accounts for the difference from the root, and takes it back. Its record
// is then not the newest, whatever its tag says.
bool find_replaced(Roll& roll, const std::map<std::string, std::int64_t>& doubts, CallerTags& tags,
                   const CallerSum& difference) {
  for (auto& [name, entry] : roll.entries) {
    const auto stored = doubts.find(name);
    const CallerState now{entry.revision, stored == doubts.end() ? 0 : stored->second};
    const CallerState right{now.revision ^ difference.revisions, now.doubts ^ difference.doubts};
    CallerSum rest = difference;
    rest ^= tags.term(name, now);
    rest ^= tags.term(name, right);
    if (!rest.is_zero()) continue;
    entry.revision = right.revision;
    entry.is_unsaved = true;
    condemn(entry, Caller::Record::corrupt);
    return true;
  }
  return false;
}

}  // namespace

void Roll::hold_all() {
  for (auto& [name, entry] : entries) {
    if (entry.is_deleted) continue;
    if (entry.caller.is_sound()) entry.caller.set_doubt(true);
    entry.is_unsaved = true;
  }
}

std::int64_t next_revision(std::int64_t after) {
  const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  if (now.count() > after) return now.count();
  // The clock has gone back, but still tells two copies' changes apart.
  return after + 1 + std::max<std::int64_t>(now.count(), 0) % 1'000'000;
}

std::optional<CallerRoot> read_root(Database& database, const CallerTags& tags) {
  Statement row(database, "SELECT sealed FROM caller_root");
  return row.next() ? tags.open(row.view(0)) : std::nullopt;
}

Roll read_roll(Sealed from, std::int64_t least_revision) {
  Database& database = from.database;
  Roll roll;
  for (Caller& caller : read_callers(database)) {
    std::string name = caller.name;
    roll.entries.emplace_hint(roll.entries.end(), std::move(name), RollEntry{std::move(caller)});
  }

  CallerTags tags(from.sealer);
  CallerSum difference;
  std::map<std::string, std::int64_t> doubts;  // those that are not 0
  bool has_states = false;
  for (Statement row(database, "SELECT name, revision, doubts, tag FROM caller_states"); row.next();
       has_states = true) {
    const std::string name = row.text(0);
    const CallerState state{row.integer(1), row.integer(2)};
    const auto [place, is_deleted] = roll.entries.try_emplace(name);
    RollEntry& entry = place->second;
    entry.caller.name = name;
    entry.revision = state.revision;
    entry.is_deleted = is_deleted;
    set_doubts(entry.caller, state.doubts);
    if (state.doubts != 0) doubts[name] = state.doubts;
    difference ^= tags.term(name, state);
    if (!tags.is_tag(row.view(3), name, state, is_deleted ? nullptr : &entry.caller)) {
      condemn(entry, row.view(3).empty() ? Caller::Record::untagged : Caller::Record::corrupt);
      entry.is_unsaved = state.doubts != 0;
    } else {
      roll.revision = std::max(roll.revision, std::min(state.revision, latest_time));
    }
  }

  roll.is_inherited = !from.sealer.is_upgraded() && !has_states;
  for (auto& [name, entry] : roll.entries) {
    if (roll.is_inherited) {
      entry.revision = inherited_revision(entry.caller);
      entry.is_unsaved = true;
    } else if (entry.revision == 0 && entry.caller.is_sound()) {
      condemn(entry, Caller::Record::untagged);
    }
  }

  const auto root = read_root(database, tags);
  roll.revision = std::max({roll.revision, least_revision, root ? root->revision : 0});
  const auto size = database.query("SELECT length(sealed) FROM caller_root")
                        .first(sql::first_column<std::int64_t>);
  bool is_accounted_for = roll.is_inherited && !size;
  if (root && root->revision >= least_revision) {
    difference ^= root->sum;
    roll.is_rooted = difference.is_zero();
    is_accounted_for = roll.is_rooted || find_replaced(roll, doubts, tags, difference);
  }
  roll.was_altered = !roll.is_rooted && size.value_or(0) != 0;
  if (!is_accounted_for) roll.hold_all();
  return roll;
}

void write_roll(Sealed to, Roll& roll) {
  CallerTags tags(to.sealer);
  CallerRoot root{next_revision(roll.revision)};
  StateWriter writer(to.database);
  for (auto& [name, entry] : roll.entries) {
    const Caller& caller = entry.caller;
    const CallerState state{entry.revision, doubts_of(caller)};
    root.sum ^= tags.term(name, state);
    if (!std::exchange(entry.is_unsaved, false)) continue;
    // A record that has failed once stays corrupt, as it may since have missed a hold.
    const Bytes spoilt(caller.record == Caller::Record::untagged ? 0 : 1);
    writer.add(
        name, state,
        caller.is_sound() ? tags.tag(name, state, entry.is_deleted ? nullptr : &caller) : spoilt);
  }
  writer.flush();
  put_root(to.database, tags.seal(root));
  roll.revision = root.revision;

  const keys::Seal seal = to.sealer.upgraded()->seal();
  to.database.run("UPDATE seal SET format = ?1, key_check = ?2 WHERE salt = ?3 AND format < ?1",
                  seal.format, seal.check, seal.salt);
}

void write_change(Database& database, CallerTags& tags, CallerRoot& root, const std::string& name,
                  const Caller* caller) {
  const auto before =
      database.query("SELECT revision, doubts FROM caller_states WHERE name = ?", name)
          .first([](const Statement& row) { return CallerState{row.integer(0), row.integer(1)}; });
  if (before) {
    root.sum ^= tags.term(name, *before);
    database.run("INSERT INTO caller_history VALUES (?, ?) ON CONFLICT DO NOTHING", name,
                 before->revision);
  }
  root.revision = next_revision(root.revision);
  const CallerState state{root.revision, caller ? doubts_of(*caller) : 0};
  root.sum ^= tags.term(name, state);

  note_revocations(database, name, caller);
  if (caller) {
    write_caller(database, *caller);
  } else {
    erase_caller(database, name);
  }
  StateWriter writer(database);
  writer.add(name, state, tags.tag(name, state, caller));
  writer.flush();
  put_root(database, tags.seal(root));
}

void write_untagged(Database& database, const Caller& caller) {
  note_revocations(database, caller.name, &caller);
  write_caller(database, caller);
  database.run("UPDATE caller_states SET tag = ? WHERE name = ?", Bytes(), caller.name);
}

// Nothing but the key, or a copy of the root, brings it back. The next write holds each state, and
// after that no copy helps.
void hold_credentials(Database& database) {
  put_root(database, {});
  if (database.dialect() == sql::Dialect::postgres)
    log_change(database, latest_revision(database), Subject::caller, {});
}

void reseal_callers(Database& database, const keys::Sealer& from, const keys::Sealer& to) {
  Roll roll = read_roll({database, from});
  for (auto& [name, entry] : roll.entries) entry.is_unsaved = true;
  write_roll({database, to}, roll);
}

bool callers_are_sound(Sealed which) {
  const Roll roll = read_roll(which);
  return !roll.was_altered && std::ranges::all_of(roll.entries, [](const auto& each) {
    return each.second.caller.is_sound() || !callers::is_caller_name(each.first);
  });
}

}  // namespace pairgate::store
