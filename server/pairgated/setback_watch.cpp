#include "setback_watch.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "telemetry/log.hpp"

namespace pairgate::server {

SetbackWatch::SetbackWatch(store::Store& store, telemetry::AuditLog& audit,
                           telemetry::Metrics& metrics)
    : store_(store), audit_(audit) {
  metrics.gauge("pairgate_suspended_token_keys",
                "Versions whose redemption a setback or damage has suspended.",
                [this] { return static_cast<double>(suspended_); });
  metrics.gauge("pairgate_database_damaged", "1 from when damage is found until it is mended.",
                [this] { return is_damaged_ ? 1.0 : 0.0; });
  metrics.gauge("pairgate_ledger_checked_timestamp_seconds",
                "When a check of the whole ledger last found it sound, or 0.",
                [this] { return static_cast<double>(store_.scrub().checked_time()); });
}

void SetbackWatch::check(service::Problems& problems) {
  store::Condition condition;
  bool is_read = false;
  problems.check("the database cannot be checked for setbacks", [&] {
    condition = store_.condition();
    is_read = true;
  });
  if (!is_read) return;
  const store::Setback* const damage = condition.damage();
  suspended_ = condition.suspended;
  is_damaged_ = damage != nullptr;

  if (damage) {
    problems.add("redemption is suspended, since the database is damaged (" + damage->cause +
                     "): run `pairgated restore`, or accept that some spent tokens could be spent "
                     "again with `pairgate token resume --all --yes`",
                 damage->cause);
  } else if (condition.suspended > 0) {
    problems.add(
        "redemption is suspended under " + counted(condition.suspended, "token key version") +
            ", since " + condition.cause() +
            ": give any newer list of token keys to `pairgate token take-back`, and then "
            "accept that tokens whose spends were lost could be spent again with `pairgate "
            "token resume --all --yes`",
        condition.cause());
  } else if (condition.is_unanswered) {
    problems.add("keys may have been lost, so none is rotated, since " + condition.cause() +
                     ": restore any newer backup, and then accept that with `pairgate token "
                     "resume --all --yes`",
                 condition.cause());
  }
  if (condition.is_replaced) {
    problems.add("the database's file was deleted or replaced: restart the server",
                 "until then nothing is written");
  }
  if (condition.untracked) {
    problems.add("the database's progress cannot be kept safe: the server's log says what to do",
                 *condition.untracked);
  }
  if (const auto cause = store_.scrub().failure())
    problems.add("redemption is refused, since the spent tokens cannot be checked", *cause);

  try {
    announce(condition);
  } catch (const std::exception& error) {
    // A failing database or audit log is reported as a problem of its own.
    log(telemetry::Level::debug, "a setback is not yet on record", {{"cause", error.what()}});
  }
}

void SetbackWatch::announce(const store::Condition& condition) {
  std::erase_if(announced_, [&](const store::Setback& each) {
    return std::ranges::count(condition.setbacks, each) == 0;
  });
  for (const store::Setback& setback : condition.setbacks) {
    if (setback.is_audited) continue;
    if (std::ranges::count(announced_, setback) == 0) {
      const telemetry::AuditEvent event{.method = setback.is_damage ? "Damage" : "Setback",
                                        .outcome = "ok",
                                        .detail = setback.cause};
      audit_.record({&event, 1}, telemetry::AuditLog::Durability::synced);
      announced_.push_back(setback);
      log(telemetry::Level::error,
          setback.is_damage ? "the database is damaged, so redemption is suspended"
                            : "a setback has suspended redemption, and held the credentials",
          {{"cause", setback.cause}});
    }
    if (setback.number != 0) store_.mark_as_audited(setback);
  }
}

}  // namespace pairgate::server
