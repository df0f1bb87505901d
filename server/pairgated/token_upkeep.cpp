#include "token_upkeep.hpp"

#include "keys/renewal.hpp"
#include "refusal/refusal.hpp"
#include "telemetry/log.hpp"

namespace pairgate::server {
namespace {

using keys::Standing;
using std::chrono::steady_clock;
using std::chrono::sys_seconds;
using telemetry::Level;

// Until then a spend whose reply was lost can still be repeated, and a wrong clock put right.
constexpr std::chrono::days purge_delay{7};
constexpr std::chrono::milliseconds purge_time{200};
constexpr std::chrono::minutes retry_delay{10};

}  // namespace

void TokenUpkeep::run() {
  try {
    resources_.up_to_date([this] {
      const auto list = resources_.keys.token_keys();
      if (!list) return;
      const keys::Standings standings = resources_.ledger.standings();
      const Time time = clock_.read();
      if (!time.has_jumped) {
        resources_.keys.note_standings(standings, time.now);
        renew_one(*list, standings, time);
      }
      purge_some(*list, standings, time.passed);
      resources_.keys.save_seeds();
    });
  } catch (const std::exception& error) {
    // A failing database is reported as a problem of its own.
    log(Level::debug, "the upkeep of token keys failed", {{"cause", error.what()}});
  }
}

bool TokenUpkeep::is_due(const token_list::Entry& newest, const keys::Standings& standings,
                         const Time& time) const {
  const TokenKey& key = newest.key;
  if (!key.renew || time.passed < keys::renewal_time(key)) return false;
  // The next window would start by this clock, and no earlier one could ever follow it.
  if (time.now + token_list::least_notice > key.end_time && !time.is_trusted()) return false;
  // After a restore, a holder may have a newer list that the server is yet to take back.
  const auto standing = standings.find(newest.position);
  if (standing != standings.end() && standing->second == Standing::suspended) return false;
  const auto retry = next_try_.find(key.key_name);
  if (retry != next_try_.end() && steady_clock::now() < retry->second) return false;
  const auto held = resources_.keys.find(key.key_name);
  const KeyState state = held ? held->versions.back().state : KeyState::corrupt;
  if (state != KeyState::enabled && state != KeyState::lost) return false;
  // A closed key is never suspended, but its seed would still give a lost version's secret again.
  const bool is_open = standing != standings.end() && standing->second == Standing::open;
  return is_open || !resources_.ledger.is_in_doubt();
}

void TokenUpkeep::renew_one(const token_list::KeyList& list, const keys::Standings& standings,
                            const Time& time) {
  // In the order in which they fell due, so that it is the same if they are made again.
  const TokenKey* first = nullptr;
  for (const auto& [name, entries] : list.names()) {
    const TokenKey& key = entries.back()->key;
    if (is_due(*entries.back(), standings, time) &&
        (first == nullptr || keys::renewal_time(key) < keys::renewal_time(*first)))
      first = &key;
  }
  if (first == nullptr) return;
  const std::string& name = first->key_name;
  try {
    const std::uint32_t version = resources_.keys.renew(name, time.now);
    resources_.audit.record_later(
        {.method = "RenewTokenKey", .outcome = "ok", .key = name, .key_version = version});
    log(Level::info, "announced a token key's next version", {{"key", name}, {"version", version}});
  } catch (const Refusal& refusal) {
    // The database is away for a moment, or another replica may just have done this.
    if (refusal.retry_after().count() > 0) throw;
    next_try_[name] = steady_clock::now() + retry_delay;
    log(Level::error, "a token key was not renewed", {{"key", name}, {"cause", refusal.what()}});
  }
}

void TokenUpkeep::purge_some(const token_list::KeyList& list, const keys::Standings& standings,
                             sys_seconds passed) const {
  const auto deadline = steady_clock::now() + purge_time;
  for (const auto& [position, standing] : standings) {
    const token_list::Entry& entry = *list.entries().at(position);
    // Closing it would end the suspension, which also holds back its renewal.
    if (standing == Standing::suspended) continue;
    // Not by its standing, which damage could have changed.
    if (passed < entry.key.expire_time + purge_delay) continue;
    do {
      if (steady_clock::now() > deadline) return;
    } while (!resources_.ledger.purge(entry));
    log(Level::info, "deleted an expired token key's spent set",
        {{"key", entry.key.key_name}, {"version", entry.key.key_version}});
  }
}

}  // namespace pairgate::server
