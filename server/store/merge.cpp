#include "store/merge.hpp"

#include <algorithm>
#include <memory>

#include "keys/reseal.hpp"
#include "openssl/random.hpp"
#include "progress/position.hpp"
#include "store/anchors.hpp"
#include "store/caller_tables.hpp"
#include "store/change_log.hpp"
#include "store/schema.hpp"
#include "store/setbacks.hpp"
#include "store/soundness.hpp"

namespace pairgate::store {
namespace {

using keys::StoredKey;
using sql::Database;

constexpr const char* lacks_something = "it lacked what the backup has";
constexpr std::size_t database_id_size = 16;

StoredKey::SealerPtr try_sealer(const keys::WrappingKey& key,
                                const std::optional<keys::Seal>& seal) {
  try {
    return std::make_shared<const keys::Sealer>(key, seal);
  } catch (const std::invalid_argument&) {
    return nullptr;
  }
}

bool opens_a_key(const keys::Contents& contents, const StoredKey::SealerPtr& sealer) {
  return with_stack_wiped([&] {
    return std::any_of(contents.keys.begin(), contents.keys.end(), [&](const auto& record) {
      return keys::has_sound_spec(StoredKey(record, sealer).key());
    });
  });
}

struct Unsealing {
  StoredKey::SealerPtr before;
  StoredKey::SealerPtr after;
  bool is_usual = false;  // the server's key opens the database's own seal
  bool is_locked = false;
};

// Where the database's seal is missing or damaged, it is most likely the same as the backup's.
Unsealing unseal(Database& database, const keys::Contents& contents, const MergeTarget& target,
                 const MergeSource& backup) {
  if (const auto sealer = try_sealer(target.key, contents.seal)) return {sealer, sealer, true};
  const bool is_one_key = target.key.is_same_as(backup.key);
  const auto older = is_one_key ? nullptr : try_sealer(backup.key, contents.seal);
  Unsealing result{older ? older : backup.sealer, backup.sealer};
  if (!is_one_key) result.after = std::make_shared<const keys::Sealer>(target.key);
  result.is_locked = !contents.keys.empty() && !opens_a_key(contents, result.before);

  if (target.is_served && (result.is_locked || older)) {
    throw LockedOut("the running server has another wrapping key than the one in " +
                    target.key.source() + ": give the server's, or stop it first");
  }
  if (result.is_locked && !target.is_kept && tally_of(database).keys != 0) {
    throw LockedOut("its keys are sealed under another wrapping key than the one in " +
                    target.key.source() +
                    ": give that one, and the backup's with --from-key-file; if it is lost, "
                    "restore into a new database");
  }
  return result;
}

std::optional<std::string> flaw_in_position(const progress::Position& ours,
                                            const progress::Position& theirs,
                                            const std::filesystem::path& state) {
  if (ours.is_backup) return "it was itself a backup";
  if (ours.id.empty()) return theirs.id.empty() ? std::nullopt : std::optional(lacks_something);
  if (ours.count < progress::marked_count(state, ours.id).value_or(0))
    return "it had gone back in time";
  if (ours.id == theirs.id && ours.count < theirs.count) return "it was older than the backup";
  return std::nullopt;
}

std::optional<std::string> flaw_in_records(Sealed live, Sealed backup, const Unsealing& seals) {
  if (const auto cause = pending_setback(live.database))
    return "it was in doubt already: " + *cause;
  if (!seals.is_usual) return "its keys were not sealed under this wrapping key";
  if (!callers_are_sound(live)) return "its callers were damaged";
  if (lacks_caller_changes(live, backup)) return lacks_something;
  return std::nullopt;
}

// A restore elsewhere, such as a drill, gets an id of its own. Else it would raise the mark of a
// server that has lost nothing.
void move_on(Database& database, const MergeTarget& target, progress::Position ours,
             const progress::Position& theirs) {
  if (ours.id.empty()) {
    ours.id = theirs.id;
    if (!target.is_successor) {
      ours.id.resize(database_id_size);
      openssl::fill_random(ours.id);
    }
    progress::set_position(database, ours);
  }
  progress::lift(database, target.state, theirs.count);
}

}  // namespace

std::optional<std::string> find_flaw(Database& database, Database& backup) {
  try {
    check_whole(database);
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    return std::string("it was damaged: ") + error.what();
  }
  if (!anchors_agree(database)) return "its file was older than its -wal file";
  if (lacks_ledger_rows(database, backup)) return lacks_something;
  return std::nullopt;
}

Merged merge_into(Database& database, const MergeTarget& target, const MergeSource& backup) {
  const keys::Contents stored = read_keys(database);
  const Unsealing seals = unseal(database, stored, target, backup);
  const progress::Position ours = progress::position_of(database);
  const progress::Position theirs = progress::position_of(backup.database);
  const Sealed live{database, *seals.before};
  const Sealed backed_up{backup.database, *backup.sealer};

  std::optional<std::string> flaw = target.flaw;
  if (!flaw) flaw = flaw_in_position(ours, theirs, target.state);
  if (!flaw) flaw = flaw_in_records(live, backed_up, seals);

  const bool is_later =
      !flaw && !ours.id.empty() && ours.id == theirs.id && ours.lifted_to <= theirs.count;
  Merged merged{.tally = {},
                .setback = flaw,
                .keys = keys::merge({stored, seals.before},
                                    {read_keys(backup.database), backup.sealer}, is_later),
                .was_locked = seals.is_locked && tally_of(database).keys != 0};
  const keys::KeyChanges& changes = merged.keys.changes;
  if (!flaw && (changes.shows_a_loss() || changes.replaces_list_key))
    merged.setback = lacks_something;

  if (merged.setback || changes.is_completed) {
    write_keys(database, seals.before == seals.after
                             ? merged.keys.contents
                             : keys::resealed(merged.keys.contents, seals.before, *seals.after));
  }
  const bool is_postgres = database.dialect() == sql::Dialect::postgres;
  if (merged.setback) {
    merged.doubtful_callers = merge_callers(live, backed_up);
    if (seals.before != seals.after) reseal_callers(database, *seals.before, *seals.after);
    merged.ledger = merge_ledger(database, backup.database, merged.keys.contents.list);
    // It was sealed by the list key. A replica whose folder has the CA seals it again.
    if (is_postgres && changes.replaces_list_key)
      database.execute("UPDATE authority SET sealed_key = ''");
    forget_damage(database);
    if (!anchors_agree(database)) reset_anchors(database);
    record_setback(database, "a backup was restored");
    move_on(database, target, ours, theirs);
  } else if (changes.is_completed && is_postgres) {
    log_change(database, latest_revision(database), Subject::everything, {});
  }
  merged.suspended = read_condition(database).suspended;
  merged.tally = tally_of(database);
  return merged;
}

}  // namespace pairgate::store
