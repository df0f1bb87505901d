#include "toll_rules/context.hpp"

#include "toll_rules/catching_up.hpp"
#include "toll_store/checks.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {

Context::Context(Store& its_store, Client its_signer, Clock its_clock, Hooks its_hooks)
    : store(its_store),
      signer(std::move(its_signer)),
      clock(std::move(its_clock)),
      hooks(std::move(its_hooks)) {}

Seconds Context::now() {
  if (const Seconds time = clock(); hooks.believes(time)) return time;
  throw Refusal(Code::unavailable, "CLOCK_JUMPED",
                "the server's clock has jumped, so it decides nothing for now; try again later");
}

Seconds Context::passed() {
  const Seconds time = now();
  return std::min(time, hooks.doubts_clock().value_or(time));
}

bool Context::trusts_clock() { return hooks.believes(clock()) && !hooks.doubts_clock(); }

void Context::require_trusted_clock() {
  if (trusts_clock()) return;
  throw Refusal(Code::unavailable, "CLOCK_UNTRUSTED",
                "the toll cannot yet be sure of its clock, and this could not be undone: it waits "
                "until the clock has held for an hour, or for `pairgate-toll trust-clock`");
}

void Context::require_fit_to_settle(const v1::Period& period) {
  if (passed() < settlement_start(period)) require_trusted_clock();
  scrubber.require_sound();
  store.read([&](Snapshot db) { check_prices(db, period); });
}

std::shared_ptr<const Schedule> Context::schedule() {
  // Nobody waits for the lock while another waits for the database.
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Schedule> known = schedule_;
  std::uint64_t epoch = schedule_epoch_;
  lock.unlock();
  const auto added = store.read([&](Snapshot db) {
    const auto [size, its_epoch] = schedule_version(db);
    // A setback may have taken entries away.
    if (std::exchange(epoch, its_epoch) != its_epoch) known = std::make_shared<const Schedule>();
    return size > known->size() ? schedule_after(db, known->size()) : std::vector<ScheduleEntry>();
  });
  if (!added.empty()) {
    Schedule longer = known->size() == 0 ? Schedule(added.front().list_key) : *known;
    for (const ScheduleEntry& each : added) longer.append(each.period);
    longer.accept(added.back().signature);
    known = std::make_shared<const Schedule>(std::move(longer));
  }
  lock.lock();
  for (const ScheduleEntry& each : added)
    longest_entry_ = std::max(longest_entry_, each.period.size());
  if (std::exchange(schedule_epoch_, epoch) != epoch || known->size() > schedule_->size())
    schedule_ = known;
  return schedule_;
}

std::size_t Context::schedule_bytes_from(std::size_t start) {
  const std::scoped_lock lock(mutex_);
  return (schedule_->size() - std::min(start, schedule_->size())) * longest_entry_;
}

std::shared_ptr<SightingStore> Context::sealed_sightings(const v1::Period& period) {
  require_fit_to_settle(period);
  wait_for_readers(*this, period);
  auto found = sightings(period);
  if (found->seal(now())) return found;
  throw Refusal(Code::unavailable, "SEALING", "the period's sightings are being indexed", {},
                std::chrono::seconds(1));
}

const v1::Period& period_of(const Schedule& schedule, std::uint32_t number) {
  if (const v1::Period* period = schedule.find(number)) return *period;
  throw Refusal(Code::not_found, "PERIOD_NOT_FOUND",
                "there is no period number " + std::to_string(number));
}

void require_recovered(Snapshot db) {
  if (!is_recovering(db)) return;
  throw not_now("RECOVERING",
                "the toll is recovering, since its books have gone back in time: read "
                "`pairgate-toll recovery report`, and then run `pairgate-toll recovery end`");
}

void require_unclosed(Snapshot db, std::uint32_t period) {
  if (is_closed(db, period))
    throw not_now("PERIOD_CLOSED", "the period is closed, and its books are locked");
}

}  // namespace pairgate::toll::backend
