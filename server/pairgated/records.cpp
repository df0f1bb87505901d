#include "records.hpp"

#include <algorithm>

#include "store/failures.hpp"
#include "telemetry/log.hpp"

namespace pairgate::server {
namespace {

using telemetry::Level;

constexpr std::size_t max_faults_logged = 100;
// At a change, while other replicas keep making theirs first.
constexpr int max_attempts = 20;
constexpr const char* cannot_reload = "the database cannot be read again";

}  // namespace

void Records::load_keys() {
  const std::scoped_lock lock(storage_mutex_);
  keys_.load();
  log_faults();
  try {
    keys_.save_seeds();       // now, so that the first backup has them
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the upkeep tries again
  }
}

void Records::log_faults() const {
  std::vector<keys::KeyRing::Fault> faults = keys_.faults();
  faults.resize(std::min(faults.size(), max_faults_logged));
  for (const auto& [name, version] : faults) {
    log(Level::error, "a stored key is corrupt; restore a backup, or destroy this version",
        {{"key", name}, {"version", version}});
  }
}

void Records::catch_up() {
  if (store_.take_outside_change()) stale_ = true;
  if (!stale_) return;
  if (store_.callers_have_changed()) callers_.load();
  keys_.refresh();
  stale_ = false;
  log(Level::info, "another process changed the database, which was read again",
      {{"keys", keys_.size()}});
  log_faults();
}

void Records::up_to_date(const std::function<void()>& action) {
  const std::scoped_lock lock(storage_mutex_);
  for (int attempt = 1;; ++attempt) {
    try {
      catch_up();
    } catch (const std::invalid_argument& error) {
      throw store::failed(cannot_reload, error.what());
    }
    try {
      action();
      return;
    } catch (const store::Stale&) {
      if (attempt == max_attempts) throw;
    }
  }
}

void Records::confirm(store::SharedStore& store) {
  const std::int64_t revision = store.revision();
  if (revision == confirmed_) return;
  up_to_date([] {});
  confirmed_ = revision;
}

bool Records::check(service::Problems& problems) {
  bool is_in_step = false;
  problems.check(cannot_reload, [&] {
    const std::scoped_lock lock(storage_mutex_);
    catch_up();
    is_in_step = true;
    if (const auto cause = store_.problem()) problems.add("the database cannot be written", *cause);
  });
  if (const std::size_t count = keys_.faults().size(); count > 0)
    problems.add("corrupt key versions: " + std::to_string(count), "see the lines above");
  if (!keys_.token_keys()) problems.add("the list of token keys is corrupt", "restore a backup");
  return is_in_step;
}

}  // namespace pairgate::server
