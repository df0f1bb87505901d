#include "toll_rules/context.hpp"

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

Seconds Context::passed() { return now(); }

bool Context::trusts_clock() { return hooks.believes(clock()); }

std::shared_ptr<const Schedule> Context::schedule() {
  // Nobody waits for the lock while another waits for the database.
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Schedule> known = schedule_;
  lock.unlock();
  const auto added = store.read([&](Snapshot db) { return schedule_after(db, known->size()); });
  if (!added.empty()) {
    Schedule longer = known->size() == 0 ? Schedule(added.front().list_key) : *known;
    for (const ScheduleEntry& each : added) longer.append(each.period);
    longer.accept(added.back().signature);
    known = std::make_shared<const Schedule>(std::move(longer));
  }
  lock.lock();
  if (known->size() > schedule_->size()) schedule_ = known;
  return schedule_;
}

std::shared_ptr<SightingStore> Context::sealed_sightings(const v1::Period& period) {
  auto found = sightings(period);
  if (found->seal(now())) return found;
  throw Refusal(Code::unavailable, "SEALING", "the period's sightings are being indexed", {},
                std::chrono::seconds(1));
}

std::vector<bool> Context::verify(std::span<const VerifyItem> tokens) const {
  std::vector<bool> valid;
  if (tokens.empty()) return valid;
  for (const Verdict& verdict : signer.verify_batch(tokens)) {
    const bool blames_token =
        verdict.reason == Reason::mismatch ||
        (verdict.reason >= Reason::signature_length && verdict.reason <= Reason::too_large);
    if (!verdict.valid && !blames_token)
      throw ServiceError(ServiceError::Code::internal, "", "it judged no token: " + verdict.detail);
    valid.push_back(verdict.valid);
  }
  return valid;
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
