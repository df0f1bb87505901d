#include "store/caller_keeper.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/files.hpp"
#include "callers/registry.hpp"
#include "store/caller_roll.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

// Records with no tags are trusted once, at a start. A seal of format 1 that turns up later is from
// an old copy, and may have been put there to have forged records tagged.
Roll read_distrusting(Sealed from, std::int64_t least_revision) {
  Roll roll = read_roll(from, least_revision);
  if (roll.is_inherited) roll.hold_all();
  return roll;
}

}  // namespace

CallerKeeper::CallerKeeper(const std::filesystem::path& data_folder)
    : upgrade_note_(data_folder / "callers-upgraded") {}

std::shared_ptr<const keys::Sealer> CallerKeeper::sealer_of(sql::Database& database) {
  if (!sealers_) throw std::logic_error("this change to callers needs the wrapping key");
  return sealers_->open(read_seal(database));
}

bool CallerKeeper::unlock(sql::Database& database, std::shared_ptr<keys::Sealers> sealers) {
  const std::scoped_lock lock(mutex_);
  const auto sealer = sealers->open(read_seal(database));
  sealers_ = std::move(sealers);
  if (!sealer->is_upgraded()) return true;
  // Another replica upgraded it, or a restore.
  if (!std::filesystem::exists(upgrade_note_) &&
      database.integer("SELECT EXISTS (SELECT 1 FROM caller_states WHERE revision < 0)") != 0)
    remember_upgrade();
  return false;
}

void CallerKeeper::upgrade(sql::Database& database) {
  const std::scoped_lock lock(mutex_);
  const auto sealer = sealer_of(database);
  const Sealed sealed{database, *sealer};
  Roll roll =
      std::filesystem::exists(upgrade_note_) ? read_distrusting(sealed, 0) : read_roll(sealed);
  write_roll(sealed, roll);
  written_ = {roll.revision, true};
  is_upgrading_ = true;
}

void CallerKeeper::remember_upgrade() const try {
  write_private(upgrade_note_, "", Existing::replace);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next start tries again
}

std::vector<callers::Caller> CallerKeeper::load(sql::Database& database) {
  const std::scoped_lock lock(mutex_);
  if (!sealers_) return read_callers(database);
  Roll roll = read_distrusting({database, *sealer_of(database)}, seen_.revision);
  seen_ = {roll.is_rooted ? roll.revision : seen_.revision, roll.is_rooted};
  std::vector<callers::Caller> all;
  all.reserve(roll.entries.size());
  for (auto& [name, entry] : roll.entries) {
    // No call could name such a record, and the one that it was made from shows as corrupt.
    const bool is_nameless = !entry.caller.is_sound() && !callers::is_caller_name(name);
    if (!entry.is_deleted && !is_nameless) all.push_back(std::move(entry.caller));
  }
  return all;
}

void CallerKeeper::change(sql::Database& database, const std::string& name,
                          const callers::Caller* caller) {
  const auto sealer = sealer_of(database);
  CallerTags tags(*sealer);
  std::optional<CallerRoot> root = read_root(database, tags);
  std::optional<callers::Caller> held;
  if (!seen_.is_rooted || !root || root->revision < seen_.revision) {
    // The change was made from records that know nothing of this hold.
    if (seen_.is_rooted && caller) {
      held.emplace(*caller).set_doubt(true);
      caller = &*held;
    }
    Roll roll = read_distrusting({database, *sealer}, seen_.revision);
    write_roll({database, *sealer}, roll);
    root = read_root(database, tags);
  }
  if (!root) throw sql::Error(sql::Error::Kind::corrupt, "it does not keep the callers' root");
  write_change(database, tags, *root, name, caller);
  written_ = {root->revision, true};
}

void CallerKeeper::put(sql::Database& database, const callers::Caller& caller) {
  const std::scoped_lock lock(mutex_);
  if (sealers_) {
    change(database, caller.name, &caller);
  } else {
    write_untagged(database, caller);
  }
}

void CallerKeeper::erase(sql::Database& database, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  change(database, name, nullptr);
}

// The revisions stay, as a merge must not take this for a change.
void CallerKeeper::release(sql::Database& database, std::span<const callers::Caller> released) {
  const std::scoped_lock lock(mutex_);
  const auto sealer = sealer_of(database);
  Roll roll = read_distrusting({database, *sealer}, seen_.revision);
  for (const callers::Caller& caller : released) {
    const auto found = roll.entries.find(caller.name);
    if (found == roll.entries.end()) continue;
    RollEntry& entry = found->second;
    callers::Caller confirmed = entry.caller;
    confirmed.set_doubt(false);
    // Only what the administrator could see.
    if (entry.is_deleted || confirmed != caller) continue;
    entry.caller = std::move(confirmed);
    entry.is_unsaved = true;
  }
  write_roll({database, *sealer}, roll);
  written_ = {roll.revision, true};
}

bool CallerKeeper::was_revoked(sql::Database& database, const callers::Digest& digest) {
  return database.integer("SELECT count(*) FROM revoked_credentials WHERE digest = ?", digest) != 0;
}

void CallerKeeper::committed() {
  const std::scoped_lock lock(mutex_);
  if (written_.revision > seen_.revision) seen_ = written_;
  if (std::exchange(is_upgrading_, false)) remember_upgrade();
}

}  // namespace pairgate::store
