// Reporting on periods and on the server, and closing a period.
#include "pairgate/toll/v1/operator.pb.h"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/ledger.hpp"

namespace pairgate::toll::backend {

constexpr int most_reader_warnings = 20;
constexpr Seconds notice_of_a_gap = 7 * day;
constexpr std::size_t full_page_bytes = 2 << 20;

v1::PeriodState state_of(Books& books, const v1::Period& period, Seconds now) {
  if (is_closed(books, period.number())) return v1::PERIOD_STATE_CLOSED;
  if (now >= settlement_deadline(period)) return v1::PERIOD_STATE_OVERDUE;
  if (now >= settlement_start(period)) return v1::PERIOD_STATE_SETTLING;
  if (now >= period.end_time()) return v1::PERIOD_STATE_UPLOADING;
  return now >= period.start_time() ? v1::PERIOD_STATE_RUNNING : v1::PERIOD_STATE_ANNOUNCED;
}

void add_revenue(Books& books, v1::PeriodReport& report) {
  Rows days(books,
            "SELECT day, sum(amount) FILTER (WHERE book = 'tolls'),"
            " sum(amount) FILTER (WHERE book = 'fines'),"
            " sum(amount) FILTER (WHERE book = 'corrections')"
            " FROM revenue WHERE period = ? GROUP BY day ORDER BY day",
            report.period().number());
  v1::Revenue& total = *report.mutable_total();
  while (days.next()) {
    v1::Revenue& each = *report.add_revenue();
    each.set_start_time(days.integer(0));
    each.set_tolls(days.integer(1));
    each.set_fines(days.integer(2));
    each.set_corrections(days.integer(3));
    total.set_tolls(total.tolls() + each.tolls());
    total.set_fines(total.fines() + each.fines());
    total.set_corrections(total.corrections() + each.corrections());
  }
}

void add_traffic(Books& books, v1::PeriodReport& report) {
  Rows hours(books,
             "SELECT hour, passages, sightings, suspicions FROM traffic WHERE period = ?"
             " ORDER BY hour",
             report.period().number());
  while (hours.next()) {
    v1::Traffic& each = *report.add_traffic();
    each.set_start_time(hours.integer(0));
    each.set_passages(hours.integer(1));
    each.set_sightings(hours.integer(2));
    each.set_suspicions(hours.integer(3));
    report.set_sightings(report.sightings() + each.sightings());
  }
}

v1::PeriodReport report_on(Books& books, const v1::Period& period, Seconds now) {
  v1::PeriodReport report;
  *report.mutable_period() = period;
  report.set_state(state_of(books, period, now));
  Rows totals(books, "SELECT vehicles, settled, issued, refunded FROM totals WHERE period = ?",
              period.number());
  if (totals.next()) {
    report.set_vehicles(totals.integer(0));
    report.set_settled(totals.integer(1));
    report.set_issued(totals.integer(2));
    report.set_refunded(totals.integer(3));
  }
  report.set_undecided_cases(books.integer(
      "SELECT count(*) FROM cases WHERE period = ? AND purged = 0 AND state IN (?, ?)",
      period.number(), v1::CASE_STATE_OPEN, v1::CASE_STATE_CONTESTED));
  add_revenue(books, report);
  add_traffic(books, report);
  return report;
}

v1::ListPeriodsResponse list_periods(Context& context, const v1::ListPeriodsRequest& request) {
  apply_deadlines(context);
  const auto schedule = context.schedule();
  auto number = static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(number_after(request.page_token()), 0, schedule->period_count()));
  v1::ListPeriodsResponse response;
  context.store.read([&](Books& books) {
    for (std::size_t bytes = 0; number < schedule->period_count() && bytes < full_page_bytes &&
                                response.periods_size() < page_size(request);) {
      v1::PeriodReport& report = *response.add_periods();
      report = report_on(books, *schedule->find(++number), context.now());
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
  *response.mutable_period() = context.store.read([&](Books& books) {
    return report_on(books, period_of(*schedule, request.period()), context.now());
  });
  return response;
}

v1::ClosePeriodResponse close_period(Context& context, const v1::ClosePeriodRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const Seconds now = context.now();
  if (now < settlement_deadline(period)) {
    throw not_now("SETTLEMENT_OPEN", "the period can be closed from its settlement deadline, " +
                                         time_text(settlement_deadline(period)));
  }
  apply_deadlines(context);
  v1::ClosePeriodResponse response;
  *response.mutable_period() = context.store.write_at_length([&](Books& books) {
    books.run("INSERT INTO closed VALUES (?, ?) ON CONFLICT DO NOTHING", period.number(), now);
    for (const char* purge :
         {"DELETE FROM suspicions WHERE period = ?", "DELETE FROM blocked WHERE period = ?",
          "DELETE FROM hits WHERE (SELECT period FROM bills WHERE id = bill) = ?"})
      books.run(purge, period.number());
    books.run("UPDATE bills SET cursor = ?1 WHERE period = ?2 AND state = ?3 AND cursor != ?1",
              ByteView(), period.number(), v1::BILL_STATE_DEFAULTED);
    return report_on(books, period, now);
  });
  // The upkeep tries these again.
  purge_expired(context.store, *schedule, now);
  context.store.try_to_purge_road(period.number());
  context.store.try_to_scrub();
  return response;
}

void warn_of_periods(Books& books, const Schedule& schedule, Seconds now,
                     v1::GetStatusResponse& status) {
  const v1::Period* newest = schedule.newest();
  if (!newest) {
    status.add_warnings("no period is announced");
  } else if (newest->end_time() < now + notice_of_a_gap) {
    status.add_warnings("no period is announced from " + time_text(newest->end_time()) + " on");
  }
  for (std::uint32_t number = 1; number <= schedule.period_count(); ++number) {
    const v1::Period& period = *schedule.find(number);
    if (state_of(books, period, now) != v1::PERIOD_STATE_OVERDUE) continue;
    status.add_warnings("the period \"" + period.name() +
                        "\" is past its deadline, and keeps its sightings until it is closed");
  }
}

void warn_of_slow_clocks(Books& books, const Schedule& schedule, v1::GetStatusResponse& status) {
  if (!schedule.newest()) return;
  Rows readers(books,
               "SELECT name, -clock_offset FROM readers WHERE quarantine = '' AND -clock_offset > ?"
               " AND last_time > ? ORDER BY name LIMIT ?",
               schedule.newest()->tariff().allowances().clock_seconds() + 2, status.time() - hour,
               most_reader_warnings);
  while (readers.next()) {
    status.add_warnings("the reader \"" + readers.text(0) + "\" was " + readers.text(1) +
                        " s behind at its last call, so its suspicions count for nothing");
  }
}

v1::GetStatusResponse get_status(Context& context, const v1::GetStatusRequest& /*request*/) {
  v1::GetStatusResponse status;
  status.set_time(context.clock());
  status.set_certificate_expire_time(context.hooks.certificate_expire_time());
  for (const std::string& problem : context.hooks.problems()) status.add_problems(problem);
  const auto schedule = context.schedule();
  context.store.read([&](Books& books) {
    Rows readers(
        books, "SELECT name, quarantine FROM readers WHERE quarantine != '' ORDER BY name LIMIT ?",
        most_reader_warnings);
    while (readers.next()) {
      status.add_warnings("the reader \"" + readers.text(0) +
                          "\" is quarantined: " + readers.text(1));
    }
    warn_of_slow_clocks(books, *schedule, status);
    warn_of_periods(books, *schedule, status.time(), status);
  });
  return status;
}

}  // namespace pairgate::toll::backend
