// Reporting on periods and on the server, and closing a period.
#include "toll_store/periods.hpp"

#include <absl/time/time.h>

#include "toll_rules/billing.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::string_view recovering_since = "the toll is recovering, since ";
constexpr int most_reader_warnings = 20;
constexpr Seconds notice_of_a_gap = 7 * day;
constexpr std::size_t full_page_bytes = 2 << 20;

v1::PeriodState state_of(Snapshot db, const v1::Period& period, Seconds now) {
  if (is_closed(db, period.number())) return v1::PERIOD_STATE_CLOSED;
  if (now >= settlement_deadline(period)) return v1::PERIOD_STATE_OVERDUE;
  if (now >= settlement_start(period)) return v1::PERIOD_STATE_SETTLING;
  if (now >= period.end_time()) return v1::PERIOD_STATE_UPLOADING;
  return now >= period.start_time() ? v1::PERIOD_STATE_RUNNING : v1::PERIOD_STATE_ANNOUNCED;
}

v1::PeriodReport report_on(Snapshot db, const v1::Period& period, Seconds now) {
  v1::PeriodReport report = period_report(db, period);
  report.set_state(state_of(db, period, now));
  return report;
}

// A period's offsets from UTC are signed with it, so that units and readers agree whatever their tz
// databases say. A law may since have changed the real ones.
std::optional<Seconds> first_wrong_offset(const v1::Period& period, Seconds now) {
  absl::TimeZone zone;
  if (period.offsets().empty() || !absl::LoadTimeZone(period.tariff().time_zone(), &zone))
    return std::nullopt;
  int listed = 0;
  for (Seconds time = std::max(period.start_time(), now - now % period_grid);
       time < period.end_time(); time += hour) {
    while (listed + 1 < period.offsets_size() && period.offsets(listed + 1).start_time() <= time)
      ++listed;
    if (zone.At(absl::FromUnixSeconds(time)).offset != period.offsets(listed).seconds())
      return time;
  }
  return std::nullopt;
}

void warn_of_periods(Snapshot db, const Schedule& schedule, Seconds now,
                     v1::GetStatusResponse& status) {
  const v1::Period* newest = schedule.newest();
  if (!newest) {
    status.add_warnings("no period is announced");
  } else if (newest->end_time() < now + notice_of_a_gap) {
    status.add_warnings("no period is announced from " + utc_time(newest->end_time()) + " on");
  }
  for (std::uint32_t number = 1; number <= schedule.period_count(); ++number) {
    const v1::Period& period = *schedule.find(number);
    if (const auto wrong = first_wrong_offset(period, now)) {
      status.add_warnings(fmt::format(
          "local time has changed since the period \"{}\" was announced: from about {} its rates "
          "go by "
          "the old one; `pairgate-toll tariff lower` can cut the hours that are then too dear",
          period.name(), utc_time(*wrong)));
    }
    if (state_of(db, period, now) != v1::PERIOD_STATE_OVERDUE) continue;
    status.add_warnings("the period \"" + period.name() +
                        "\" is past its deadline, and keeps its sightings until it is closed");
  }
}

void warn_of_readers(Snapshot db, const Schedule& schedule, v1::GetStatusResponse& status) {
  for (const auto& [name, cause] : quarantines(db, most_reader_warnings))
    status.add_warnings(fmt::format("the reader \"{}\" is quarantined: {}", name, cause));
  if (!schedule.newest()) return;
  const Seconds allowed = schedule.newest()->tariff().allowances().clock_seconds() + 2;
  for (const auto& [name, behind] :
       slow_clocks(db, allowed, status.time() - hour, most_reader_warnings)) {
    status.add_warnings(fmt::format(
        "the reader \"{}\" was {} s behind at its last call, so its suspicions count for nothing",
        name, behind));
  }
}

}  // namespace

v1::ListPeriodsResponse list_periods(Context& context, const v1::ListPeriodsRequest& request) {
  apply_deadlines(context);
  const auto schedule = context.schedule();
  auto number = static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(number_after(request.page_token()), 0, schedule->period_count()));
  v1::ListPeriodsResponse response;
  context.store.read([&](Snapshot db) {
    for (std::size_t bytes = 0; number < schedule->period_count() && bytes < full_page_bytes &&
                                response.periods_size() < page_size(request);) {
      v1::PeriodReport& report = *response.add_periods();
      report = report_on(db, *schedule->find(++number), context.now());
      report.clear_traffic();
      report.clear_revenue();
      for (v1::Zone& zone : *report.mutable_period()->mutable_tariff()->mutable_zones())
        zone.clear_outline();
      bytes += report.ByteSizeLong();
    }
  });
  if (number < schedule->period_count()) response.set_next_page_token(std::to_string(number));
  return response;
}

v1::GetPeriodResponse get_period(Context& context, const v1::GetPeriodRequest& request) {
  apply_deadlines(context);
  const auto schedule = context.schedule();
  v1::GetPeriodResponse response;
  *response.mutable_period() = context.store.read([&](Snapshot db) {
    return report_on(db, period_of(*schedule, request.period()), context.now());
  });
  return response;
}

v1::ClosePeriodResponse close_period(Context& context, const v1::ClosePeriodRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const Seconds now = context.now();
  if (now < settlement_deadline(period)) {
    throw not_now("SETTLEMENT_OPEN", "the period can be closed from its settlement deadline, " +
                                         utc_time(settlement_deadline(period)));
  }
  context.store.read(require_recovered);
  const Seconds passed = context.passed();
  if (passed < settlement_deadline(period)) context.require_trusted_clock();
  context.scrubber.require_sound();
  apply_deadlines(context);
  v1::ClosePeriodResponse response;
  const auto close = [&](Transaction db) {
    require_recovered(db);
    if (has_open_bills(db, period.number())) {
      throw Refusal(Code::unavailable, "CHECKING_BOOKS", "the deadline is not yet charged", {},
                    std::chrono::seconds(1));
    }
    mark_closed(db, period.number(), now);
    return report_on(db, period, now);
  };
  *response.mutable_period() = context.store.write(everything, close, Store::Use::long_write);
  // The upkeep tries these again.
  purge_expired(context.store, *schedule, passed);
  context.store.try_to_purge_sightings(period.number());
  context.store.try_to_scrub();
  return response;
}

std::string recovery_problem(const std::string& cause) {
  return std::string(recovering_since) + cause +
         ": read `pairgate-toll recovery report`, and end it with `pairgate-toll recovery end`";
}

v1::GetStatusResponse get_status(Context& context, const v1::GetStatusRequest& /*request*/) {
  v1::GetStatusResponse status;
  status.set_time(context.clock());
  status.set_certificate_expire_time(context.hooks.certificate_expire_time());
  for (const std::string& problem : context.hooks.problems()) status.add_problems(problem);
  if (context.hooks.believes(status.time()) && !context.trusts_clock()) {
    status.add_warnings(
        "the clock is not yet trusted, so deadlines, settlement and announcements may wait for up "
        "to an hour: if it is right, run `pairgate-toll trust-clock`");
  }
  if (context.scrubber.damage()) return status;
  const auto schedule = context.schedule();
  context.store.read([&](Snapshot db) {
    // The upkeep may be a second behind an operator who has just begun or ended it.
    auto& problems = *status.mutable_problems();
    const auto is_stale = [](const std::string& each) {
      return each.starts_with(recovering_since);
    };
    problems.erase(std::remove_if(problems.begin(), problems.end(), is_stale), problems.end());
    if (const Recovery last = last_recovery(db); last.is_on())
      status.add_problems(recovery_problem(last.cause));
    warn_of_readers(db, *schedule, status);
    warn_of_periods(db, *schedule, status.time(), status);
  });
  return status;
}

}  // namespace pairgate::toll::backend
