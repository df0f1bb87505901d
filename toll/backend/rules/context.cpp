#include "toll_rules/context.hpp"

#include <ctime>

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

std::shared_ptr<const Schedule> Context::schedule() {
  // Nobody waits for the lock while another waits for the database.
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Schedule> known = schedule_;
  lock.unlock();
  store.read([&](Books& books) {
    Rows added(
        books,
        "SELECT entry, signature, list_key FROM schedule WHERE position > ? ORDER BY position",
        stored(known->size()));
    if (!added.next()) return;
    Schedule longer = known->size() == 0 ? Schedule(added.bytes(2)) : *known;
    Bytes signature;
    do {
      longer.append(added.text(0));
      signature = added.bytes(1);
    } while (added.next());
    longer.accept(signature);
    known = std::make_shared<const Schedule>(std::move(longer));
  });
  lock.lock();
  if (known->size() > schedule_->size()) schedule_ = known;
  return schedule_;
}

std::shared_ptr<SightingStore> Context::sealed_road(const v1::Period& period) {
  auto found = road(period);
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

bool is_closed(Books& books, std::uint32_t period) {
  return Rows(books, "SELECT 1 FROM closed WHERE period = ?", period).next();
}

void require_unclosed(Books& books, std::uint32_t period) {
  if (is_closed(books, period))
    throw not_now("PERIOD_CLOSED", "the period is closed, and its books are locked");
}

std::string time_text(Seconds time) {
  const std::time_t seconds = time;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

}  // namespace pairgate::toll::backend
