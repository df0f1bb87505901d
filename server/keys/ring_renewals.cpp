// The calls of KeyRing that renew token keys.
#include <algorithm>
#include <map>
#include <optional>

#include "keys/key_ring.hpp"
#include "keys/renewal.hpp"

namespace pairgate::keys {
namespace {

using std::chrono::sys_seconds;
// For each name, the time up to which it may have been renewed.
using Horizons = std::map<std::string, sys_seconds>;

// The newest entry of the name that was due first. Among equals the first name wins, as it does on
// a running server.
const TokenKey* first_due(const token_list::KeyList& list, const Horizons& names) {
  const TokenKey* first = nullptr;
  for (const auto& [name, horizon] : names) {
    const TokenKey& key = list.versions(name).back()->key;
    if (key.renew && renewal_time(key) <= horizon &&
        (first == nullptr || renewal_time(key) < renewal_time(*first)))
      first = &key;
  }
  return first;
}

// Returns whether the key could be renewed.
bool renew_in_memory(KeyIndex& index, const TokenKey& newest, ListRecords& appended) {
  const KeyIndex::Entry held = index.find(newest.key_name);
  if (!held || held->version(0).state != KeyState::enabled ||
      held->version(0).number != newest.key_version || held->is_full())
    return false;
  const std::optional<KeyPair> pair = held->renewal();
  if (!pair) return false;
  const Occasion due{{}, renewal_time(newest)};
  TokenKey planned = plan_version(held->key().spec, *index.list, due);
  StoredKey key = *held;
  planned.key_version = key.add_version(*pair, {}, due.seconds());
  const Listing listing = list_version(index, planned, *pair);
  index.put(std::make_shared<const StoredKey>(std::move(key)));
  index.list = listing.list;
  appended.entries.push_back(listing.appended.entries.at(0));
  appended.signature = listing.appended.signature;
  return true;
}

}  // namespace

std::uint32_t KeyRing::renew(std::string_view name, sys_seconds now) {
  return change([&] {
    const Entry entry = get_for(KeyPurpose::token, name, 0);
    const auto listed = sound(index_.list)->versions(name);
    Occasion occasion{{}, now};
    if (!listed.empty() && now + token_list::least_notice <= listed.back()->key.end_time)
      occasion.now = std::min(now, renewal_time(listed.back()->key));
    const auto make_pair = [&] {
      std::optional<KeyPair> derived = entry->renewal();
      return derived ? std::move(*derived) : KeyPair::generate(entry->key().spec.suite);
    };
    return add_version(*entry, make_pair, {}, occasion)->versions.back().number;
  });
}

void KeyRing::note_standings(const Standings& standings, sys_seconds now) {
  const std::lock_guard lock(changing_);
  for (const auto& [position, standing] : standings) {
    if (standing == Standing::suspended) {
      suspended_since_.try_emplace(position, now);
    } else {
      suspended_since_.erase(position);
    }
  }
}

std::size_t KeyRing::renew_missed(const Standings& standings, sys_seconds now) {
  return change([&] {
    Horizons names;
    for (const auto& [name, entries] : sound(index_.list)->names()) {
      const auto standing = standings.find(entries.back()->position);
      if (standing == standings.end() || standing->second != Standing::suspended) continue;
      // Nobody made one after that, and wallets would know that it was not announced in time.
      const auto since = suspended_since_.find(standing->first);
      names[name] = since == suspended_since_.end() ? now : std::min(now, since->second);
    }
    if (first_due(*index_.list, names) == nullptr) return std::size_t{0};
    // Else a seed that is only in memory would be used, and the next load would draw another.
    save_token_keys();
    KeyIndex later = index_;
    ListRecords missed{later.list->size()};
    while (const TokenKey* newest = first_due(*later.list, names)) {
      if (later.list->size() == token_list::max_entries) break;
      if (!renew_in_memory(later, *newest, missed)) names.erase(newest->key_name);
    }
    if (!missed.entries.empty()) put_back(missed);
    return missed.entries.size();
  });
}

void KeyRing::save_seeds() {
  change([&] {
    if (!has_saved_seeds_) save_token_keys();
  });
}

void KeyRing::save_token_keys() {
  const ListPtr list = index_.list;
  if (!list) return;
  for (const auto& [name, entries] : list->names()) {
    const Entry entry = index_.find(name);
    if (!entry || entry->version(0).state == KeyState::corrupt) continue;
    // A seed that is damaged stays until it is needed, since a restore may yet mend it.
    const bool lacks_seed = entries.back()->key.renew && !entry->record().seed;
    if (!lacks_seed && !index_.last_saved.contains(name)) continue;
    StoredKey key = *entry;
    if (lacks_seed) key.set_seed(random_seed());
    save(std::move(key), {});
  }
  has_saved_seeds_ = true;
}

}  // namespace pairgate::keys
