// The first page: one period, and whatever needs the operator.

#include <algorithm>
#include <ctime>

#include "base/time.hpp"
#include "console/chart.hpp"
#include "console/pages.hpp"

namespace pairgate::toll::console {
namespace {

Markup warnings(const PageRequest& request) {
  const auto list = [](Tone tone, const char* title, const auto& sentences) -> Markup {
    Markup items;
    for (const std::string& each : sentences) items += tag("li", written(each));
    return sentences.empty() ? Markup() : banner(tone, tag("strong", title) + tag("ul", items));
  };
  std::vector<std::string> all(request.status.warnings().begin(), request.status.warnings().end());
  const auto watch = [&](const std::string& whose, Seconds expiry) {
    if (expiry != 0 && expiry - std::time(nullptr) < certificate_notice)
      all.push_back(whose + " certificate is valid only until " + utc_time(expiry, "%F %R"));
  };
  watch("the server's", request.status.certificate_expire_time());
  watch("the console's", request.console_expire_time);
  return list(Tone::bad, "The server is not ready", request.status.problems()) +
         list(Tone::warning, "Needs attention", all);
}

Markup period_badge(v1::PeriodState state) {
  switch (state) {
    case v1::PERIOD_STATE_RUNNING:
      return badge(Tone::good, "Running");
    case v1::PERIOD_STATE_OVERDUE:
      return badge(Tone::warning, "Ready to close");
    case v1::PERIOD_STATE_CLOSED:
      return badge(Tone::plain, "Closed");
    default:
      return badge(Tone::busy, words_of(state));
  }
}

Markup stages(const PageRequest& request, const v1::PeriodReport& report) {
  const v1::Period& period = report.period();
  Markup steps;
  const auto add = [&](v1::PeriodState state, const char* name, const Markup& detail) {
    steps += element("li",
                     {{"class", state < report.state() ? "done" : "ahead"},
                      {"aria-current", state == report.state() ? "step" : "false"}},
                     tag("strong", name) + detail);
  };
  const auto until = [&](v1::PeriodState state, const char* name, Seconds end) {
    const bool is_now = state == report.state();
    add(state, name,
        below("until " + moment(end)) +
            (is_now ? below("ends " + from_now(end, request.now())) : ""));
  };
  until(v1::PERIOD_STATE_ANNOUNCED, "Announced", period.start_time());
  until(v1::PERIOD_STATE_RUNNING, "Running", period.end_time());
  until(v1::PERIOD_STATE_UPLOADING, "Uploading", settlement_start(period));
  until(v1::PERIOD_STATE_SETTLING, "Settling", settlement_deadline(period));
  if (report.state() == v1::PERIOD_STATE_CLOSED) {
    add(v1::PERIOD_STATE_CLOSED, "Closed", below("its books are locked"));
  } else {
    add(v1::PERIOD_STATE_OVERDUE, "Ready to close", below("with " + tag("code", "period close")));
  }
  return tag("ol", steps, "stages");
}

Markup key_figures(const PageRequest& request, const v1::PeriodReport& report) {
  const v1::Revenue& total = report.total();
  const auto [readers, ailing] = count_readers(request);
  const std::string cases =
      url_of("/cases", {{"period", unless_zero(report.period().number())}, {"show", "undecided"}});
  return tag("dl",
             tile("Revenue", request.money(total.tolls() + total.fines() + total.corrections()),
                  request.amount(total.fines()) + " of it in fines") +
                 tile("Vehicles", with_commas(report.vehicles()),
                      with_commas(report.settled()) + " settled") +
                 tile("Tokens issued", with_commas(report.issued()),
                      with_commas(report.refunded()) + " refunded") +
                 tile("Undecided cases", with_commas(report.undecided_cases()),
                      link(cases, "Review cases")) +
                 tile("Readers", with_commas(readers),
                      link("/readers",
                           ailing == 0 ? "See their health" : with_commas(ailing) + " to look at")),
             "tiles");
}

// Apart, because a few fines can dwarf a day's tolls.
Markup revenue_plots(const PageRequest& request, const v1::PeriodReport& report) {
  if (report.revenue().empty()) {
    return card("Revenue", empty_state("No revenue yet",
                                       "Tolls are earned when vehicles settle, after the period."));
  }
  const auto amount = [&](Money value) { return request.amount(value); };
  Chart tolls{day, {{"Tolls", "first"}}, amount};
  Chart others{day, {{"Fines", "second"}, {"Corrections", "third"}}, amount};
  for (const v1::Revenue& each : report.revenue()) {
    tolls.values[each.start_time()] = {each.tolls()};
    others.values[each.start_time()] = {each.fines(), each.corrections()};
  }
  const std::string& currency = request.tariff().currency();
  return tag("div",
             card("Revenue from tolls", tolls.markup(currency)) +
                 card("Fines and corrections", others.markup(currency)),
             "halves");
}

Markup traffic_plots(const v1::PeriodReport& report) {
  if (report.traffic().empty())
    return card("Traffic", empty_state("No traffic yet", "It appears as readers upload."));
  const auto count = [](std::int64_t value) { return with_commas(value); };
  Chart passages{hour, {{"In order", "first"}, {"Suspicious", "second"}}, count};
  Chart sightings{hour, {{"Sightings", "third"}}, count};
  for (const v1::Traffic& each : report.traffic()) {
    const auto suspicious = static_cast<std::int64_t>(each.suspicions());
    const auto rest = static_cast<std::int64_t>(each.passages()) - suspicious;
    passages.values[each.start_time()] = {std::max<std::int64_t>(rest, 0), suspicious};
    sightings.values[each.start_time()] = {static_cast<std::int64_t>(each.sightings())};
  }
  return tag("div",
             card("Traffic", passages.markup("Passages")) +
                 card("Tokens heard", sightings.markup("Broadcasts stored")),
             "halves");
}

Markup terms(const PageRequest& request, const v1::Period& period) {
  Markup prices;
  for (const v1::VehicleClass& each : period.tariff().classes())
    prices += tag("div", each.name() + ": " + request.money(each.price()));
  std::string scheme = name_of(period.scheme());
  std::ranges::replace(scheme, '_', '-');
  return facts({{"Scheme", scheme},
                {"Token suite", period.suite()},
                {"Interval", length_text(interval_length(period))},
                {"Price of a token", prices},
                {"Zones", with_commas(period.tariff().zones_size())},
                {"Time zone", period.tariff().time_zone()}});
}

}  // namespace

Page overview_page(const PageRequest& request) {
  if (request.periods.empty()) {
    const Markup advice =
        "Start one with " + command("period announce NAME --tariff FILE --end TIME") + ".";
    return {"Overview", heading("Overview") + warnings(request) +
                            card({}, empty_state("No period has been announced", advice))};
  }
  std::uint32_t number = request.chosen_period();
  if (number == 0) {
    number = 1;
    for (const v1::PeriodReport& each : request.periods) {
      if (each.period().start_time() <= request.now()) number = each.period().number();
    }
  }
  const v1::PeriodReport report = request.whole_period(number);
  const v1::Period& period = report.period();
  const Markup others =
      request.periods.size() > 1 ? filters("/", request.period_choice(number, false), "Show") : "";
  return {"Period " + period.name(),
          heading("Period " + period.name() + ' ' + period_badge(report.state()), others) +
              warnings(request) + card({}, stages(request, report)) + key_figures(request, report) +
              revenue_plots(request, report) + traffic_plots(report) +
              card("Terms", terms(request, period))};
}

}  // namespace pairgate::toll::console
