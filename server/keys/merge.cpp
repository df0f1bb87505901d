#include "keys/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "refusal/refusal.hpp"

namespace pairgate::keys {
namespace {

using token_list::KeyList;
using Held = KeyIndex::Entry;

KeyIndex index_of(const SealedKeys& side) {
  KeyIndex index;
  for (const KeyRecord& record : side.contents.keys)
    index.put(std::make_shared<const StoredKey>(record, side.sealer));
  return index;
}

// Damage to a key's purpose, suite or dst spoils even the versions that the backup lacks. Returns
// how many versions it has mended.
std::size_t mend_specs(KeyIndex& ours, const SealedKeys& database, const KeyIndex& theirs) {
  std::size_t mended = 0;
  for (KeyRecord record : database.contents.keys) {
    const Held twin = theirs.find(record.name);
    if (!twin || has_sound_spec(ours.find(record.name)->key())) continue;
    record.purpose = twin->record().purpose;
    record.suite = twin->record().suite;
    record.dst = twin->record().dst;
    const auto key = std::make_shared<const StoredKey>(std::move(record), database.sealer);
    if (!has_sound_spec(key->key())) continue;
    mended += key->key().versions.size() - in_state(key->key().versions, KeyState::corrupt).size();
    ours.put(key);
  }
  return mended;
}

// Null if the key does not have it, or it is corrupt.
const Version* sound_version(const Held& key, std::uint32_t number) {
  if (!key || number > key->key().versions.size()) return nullptr;
  const Version& version = key->version(number);
  return version.state == KeyState::corrupt ? nullptr : &version;
}

bool is_lost(const Held& key, std::uint32_t number) {
  const Version* const version = sound_version(key, number);
  return version != nullptr && version->state != KeyState::destroyed && !key->has_secret(number);
}

std::set<Bytes> public_keys_in(const KeyIndex& index) {
  std::set<Bytes> all{Bytes()};
  for (const auto& [name, key] : index.by_name) {
    for (const Version& version : key->key().versions) all.insert(version.public_key);
  }
  return all;
}

// Returns whether the database is a new server's, and so gives up its list key.
bool settle_list_key(const Contents& stored, KeyIndex& ours, const Contents& backed_up,
                     KeyIndex& theirs) {
  const Held mine = ours.find(list_key_name);
  const Version* const other = sound_version(theirs.find(list_key_name), 1);
  if (!mine || other == nullptr) return false;
  const Bytes& claimed = mine->record().versions[0].public_key;
  if (claimed.empty() || claimed == other->public_key) return false;
  const std::set<Bytes> known = public_keys_in(theirs);
  bool is_related = false;
  bool has_sound_key = false;
  for (const auto& [name, key] : ours.by_name) {
    has_sound_key = has_sound_key || has_sound_spec(key->key());
    for (const VersionRecord& version : key->record().versions)
      is_related |= !version.public_key.empty() && known.contains(version.public_key);
  }
  // Then it is the list key's own record that is damaged.
  if (sound_version(mine, 1) == nullptr && (is_related || has_sound_key)) return false;
  // A database from before tokens gets a list key of its own each time that it is upgraded.
  if (stored.list.entries.empty() && (is_related || ours.by_name.size() == 1)) {
    ours.by_name.erase(std::string(list_key_name));
    return true;
  }
  if (!is_related || !backed_up.list.entries.empty())
    throw Conflict("they are different servers' databases");
  theirs.by_name.erase(std::string(list_key_name));
  return false;
}

KeyRing::ListPtr signed_list(const KeyList& start, const ListRecords& records) {
  try {
    return extend(start, records).list;
  } catch (const Refusal&) {
    return nullptr;
  }
}

// What a list has past `known`, so that damage before that does not matter.
KeyRing::ListPtr continued(const KeyRing::ListPtr& known, const ListRecords& damaged) {
  if (damaged.entries.size() <= known->size()) return known;
  const auto rest = std::span(damaged.entries).subspan(known->size());
  const auto list =
      signed_list(*known, {known->size(), {rest.begin(), rest.end()}, damaged.signature});
  return list ? list : known;
}

KeyRing::ListPtr merged_list(const Bytes& list_key, const ListRecords& ours,
                             const ListRecords& theirs) {
  const auto empty = std::make_shared<const KeyList>(list_key);
  const auto mine = signed_list(*empty, ours);
  const auto other = signed_list(*empty, theirs);
  if (!mine) return continued(other ? other : empty, ours);
  if (!other) return continued(mine, theirs);
  if (auto whole = signed_list(*mine, theirs)) return whole;
  throw Conflict("their lists of token keys have forked");
}

bool is_switched_off(std::int64_t state) {
  return state == static_cast<int>(KeyState::disabled) ||
         state == static_cast<int>(KeyState::destroyed);
}

class KeyMerger {
 public:
  KeyMerger(const SealedKeys& database, KeyIndex ours, KeyIndex theirs, bool is_later)
      : sealer_(database.sealer),
        ours_(std::move(ours)),
        theirs_(std::move(theirs)),
        known_(public_keys_in(ours_)),
        is_later_(is_later) {
    known_.merge(public_keys_in(theirs_));
    for (const KeyRecord& record : database.contents.keys)
      stored_counts_[record.name] = record.version_count;
  }

  // Each side first gains what the whole list and its own seeds give it.
  void merge_all(const KeyRing::ListPtr& list, const StoredKey::SealerPtr& their_sealer,
                 MergedKeys& out) {
    ours_.list = theirs_.list = list;
    add_listed_versions(ours_, sealer_);
    add_listed_versions(theirs_, their_sealer);
    std::set<std::string> names;
    for (const KeyIndex* index : {&ours_, &theirs_}) {
      for (const auto& [name, key] : index->by_name) names.insert(name);
    }
    for (const std::string& name : names) merge_key(name, *list, out);
  }

 private:
  // A number stays taken if there is any true sign of it, so that it is never given out again.
  std::uint32_t count_of(const std::string& name, const Held& mine, const Held& other) const {
    const auto stored = stored_counts_.find(name);
    const bool is_counted = stored != stored_counts_.end() && stored->second > 0;
    std::uint32_t count = other ? other->version(0).number : 0;
    if (!mine) return count;
    for (const VersionRecord& version : mine->record().versions) {
      const auto number = static_cast<std::uint32_t>(version.number);
      if ((is_counted && number <= stored->second) || sound_version(mine, number) != nullptr ||
          !known_.contains(version.public_key))
        count = std::max(count, number);
    }
    return count;
  }

  void merge_key(const std::string& name, const KeyList& list, MergedKeys& out) const {
    const Held mine = ours_.find(name);
    const Held other = theirs_.find(name);
    const std::uint32_t count = count_of(name, mine, other);
    if (count == 0 || (!is_key_name(name) && name != list_key_name)) {
      out.changes.dropped += mine ? 1 : 0;
      return;
    }
    const bool trusts_mine = mine && (!other || has_sound_spec(mine->key()));
    if (trusts_mine && other && has_sound_spec(other->key()) &&
        mine->key().spec != other->key().spec)
      throw Conflict(about(name) + " has another purpose, suite or dst in each");

    KeyRecord record = (trusts_mine ? mine : other)->record();
    record.versions = mine ? mine->record().versions : std::vector<VersionRecord>();
    if (record.versions.size() > count) ++out.changes.dropped;
    record.version_count = count;
    record.versions.resize(std::min<std::size_t>(record.versions.size(), count));
    record.seed = mine ? mine->record().seed : std::nullopt;
    StoredKey key(std::move(record), sealer_);

    Numbers destroyed;
    for (std::uint32_t number = 1; number <= count; ++number) {
      if (merge_version(key, mine, other, number, out.changes)) destroyed.push_back(number);
    }
    // The seed after a lost version is only a stand-in. One that follows an older version goes, as
    // it gives versions that may be destroyed.
    if (!key.has_seed() || (is_lost(mine, count) && other && !is_lost(other, count))) {
      key.adopt_seed(other.get());
      out.changes.is_completed |= key.record().seed || (mine && mine->record().seed);
    }
    if (!destroyed.empty()) out.changes.destroyed.push_back(key.record_of(destroyed));
    note_faults(key, list, out);
    out.contents.keys.push_back(key.record());
  }

  // Returns whether it has destroyed a secret of the database's.
  bool merge_version(StoredKey& key, const Held& mine, const Held& other, std::uint32_t number,
                     KeyChanges& changes) const {
    const Version* const a = sound_version(mine, number);
    const Version* const b = sound_version(other, number);
    const auto saved = ours_.last_saved.find(key.record().name);
    const bool is_stored = mine && number <= mine->version(0).number &&
                           (saved == ours_.last_saved.end() || number <= saved->second);
    if (!is_stored) count_addition(key, changes);
    if (b == nullptr) return false;
    if (a != nullptr && !a->public_key.empty() && !b->public_key.empty() &&
        a->public_key != b->public_key) {
      throw Conflict(fmt::format("version {} of {} is a different key in each", number,
                                 about(key.record().name)));
    }
    if (a != nullptr && a->state == KeyState::destroyed) return false;
    // What a corrupt record claims is enough to disable a version, but never to destroy one.
    const bool is_off = (is_stored && is_switched_off(mine->record().versions[number - 1].state)) ||
                        (b->state == KeyState::disabled && (!is_later_ || a == nullptr));
    if (b->state == KeyState::destroyed) {
      if (a == nullptr) key.adopt(*other, number);
      key.set_state(number, KeyState::destroyed);
      return is_stored;
    }
    const bool is_better = a == nullptr || (!mine->has_secret(number) && other->has_secret(number));
    if (is_better) key.adopt(*other, number);
    if (is_better && is_stored) ++changes.mended;
    if (is_off && key.version(number).state != KeyState::disabled) {
      key.set_state(number, KeyState::disabled);
      if (!is_better) ++changes.disabled;
    }
    return false;
  }

  static void count_addition(const StoredKey& key, KeyChanges& changes) {
    if (key.record().name == list_key_name) {
      changes.is_completed = true;
    } else {
      ++changes.added;
    }
  }

  static void note_faults(const StoredKey& key, const KeyList& list, MergedKeys& out) {
    const std::string& name = key.record().name;
    const auto listed = list.versions(name);
    for (const Version& version : key.key().versions) {
      if (version.state == KeyState::corrupt) {
        out.corrupt.push_back({name, version.number});
      } else if (version.state == KeyState::lost) {
        out.lost.push_back({name, version.number});
      } else if (key.key().spec.purpose == KeyPurpose::token &&
                 (listed.empty() || listed.back()->key.key_version < version.number)) {
        out.unlisted.push_back({name, version.number});
      }
    }
  }

  StoredKey::SealerPtr sealer_;
  KeyIndex ours_;
  KeyIndex theirs_;
  std::set<Bytes> known_;  // the public keys of sound versions
  std::map<std::string, std::int64_t> stored_counts_;
  bool is_later_;
};

}  // namespace

MergedKeys merge(const SealedKeys& database, const SealedKeys& backup, bool is_later) {
  return with_stack_wiped([&] {
    KeyIndex theirs = index_of(backup);
    KeyIndex ours = index_of(database);
    MergedKeys out{{database.sealer->seal(), {}}};
    out.changes.mended = mend_specs(ours, database, theirs);
    out.changes.replaces_list_key =
        settle_list_key(database.contents, ours, backup.contents, theirs);

    const Version* signer = sound_version(ours.find(list_key_name), 1);
    if (signer == nullptr) signer = sound_version(theirs.find(list_key_name), 1);
    const ListRecords& before = database.contents.list;
    const auto list =
        merged_list(signer != nullptr ? signer->public_key : Bytes(), before, backup.contents.list);
    ListRecords& after = out.contents.list;
    for (const token_list::EntryPtr& entry : list->entries()) {
      after.entries.push_back(entry->encoding);
      const std::size_t position = entry->position;
      if (position >= before.entries.size() || before.entries[position] != entry->encoding)
        ++out.changes.entries;
    }
    after.signature = list->signature();
    if (out.changes.entries == 0 &&
        (after.signature != before.signature || after.entries.size() != before.entries.size()))
      out.changes.entries = 1;

    KeyMerger(database, std::move(ours), std::move(theirs), is_later)
        .merge_all(list, backup.sealer, out);
    return out;
  });
}

}  // namespace pairgate::keys
