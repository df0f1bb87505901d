#include "toll_rules/bookkeeper.hpp"

#include "toll_rules/billing.hpp"
#include "toll_rules/cases.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {

void Bookkeeper::run() {
  context_.receipts.follow(context_.schedule()->list_key());
  context_.comparison.tend();
  apply_deadlines(context_);
  const auto schedule = context_.schedule();
  const Seconds passed = context_.passed();
  if (has_expired(context_.store, *schedule, passed) && !context_.store.read(is_recovering) &&
      context_.scrubber.finds_sound()) {
    is_scrubbed_ = false;
    purge_expired(context_.store, *schedule, passed);
  }
  check_sightings(*schedule);
  if (!is_scrubbed_) is_scrubbed_ = context_.store.try_to_scrub();
}

std::int64_t Bookkeeper::quarantined_readers() { return context_.store.read(count_quarantined); }

// Another process may have closed a period, or have died halfway.
void Bookkeeper::check_sightings(const Schedule& schedule) {
  for (std::uint32_t number = 1; number <= schedule.period_count(); ++number) {
    if (purged_.contains(number)) continue;
    if (!context_.store.read([&](Snapshot db) { return is_closed(db, number); })) {
      const v1::Period& period = *schedule.find(number);
      const auto sightings = context_.sightings(period);
      if (context_.now() + minute < settlement_start(period) && sightings->is_sealed())
        throw std::runtime_error("a wrong clock has sealed the sightings of " + period.name());
      continue;
    }
    if (!context_.store.try_to_purge_sightings(number)) continue;
    purged_.insert(number);
    is_scrubbed_ = false;
  }
}

}  // namespace pairgate::toll::backend
