// `status`, `tariff` and `period`.
#include "cmdline/output/stream.hpp"
#include "program/operator/desk.hpp"
#include "program/operator/tariff_text.hpp"
#include "protocol/tariff_file.hpp"

namespace pairgate::toll::office {
namespace {

template <class Sentences>
Cell list_of(const Sentences& sentences) {
  std::vector<Cell> cells(sentences.size());
  std::transform(sentences.begin(), sentences.end(), cells.begin(), Cell::text);
  return Cell::list(cells);
}

template <class Sentences>
Row warn(Row result, const Sentences& warnings) {
  for (const std::string& warning : warnings) note("pairgate-toll: warning: " + warning);
  return result.set("warnings", list_of(warnings));
}

Row terms_of(const Desk& desk, const v1::Period& period) {
  return desk.row(period)
      .only({"name", "number", "scheme", "suite", "start_time", "end_time"})
      .set("settlement_start", Cell::time(settlement_start(period)))
      .set("settlement_deadline", Cell::time(settlement_deadline(period)));
}

Row figures_of(const Desk& desk, const v1::PeriodReport& report) {
  return terms_of(desk, report.period())
      .append(desk.row(report).only(
          {"state", "vehicles", "settled", "issued", "refunded", "sightings", "undecided_cases"}))
      .append(desk.row(report.total()).remove("start_time"))
      .set("currency", report.period().tariff().currency());
}

v1::PeriodReport report_on(const Desk& desk, const v1::Period& period) {
  v1::GetPeriodRequest request;
  request.set_period(period.number());
  return desk.call<v1::GetPeriodResponse>(request).period();
}

v1::GetStatusResponse status_of(const Desk& desk) {
  return desk.call<v1::GetStatusResponse>(v1::GetStatusRequest());
}

// The server has the last word, as its tz database may be newer.
std::vector<std::string> doubts_about(const v1::Tariff& tariff) {
  const std::filesystem::path database = "/usr/share/zoneinfo";
  std::vector<std::string> doubts = weak_fines(tariff);
  std::error_code unknown;
  if (exists(database, unknown) && !is_regular_file(database / tariff.time_zone(), unknown)) {
    doubts.push_back("this system knows no time zone " + excerpt(tariff.time_zone()) +
                     ": name one such as \"Europe/Berlin\"");
  }
  return doubts;
}

}  // namespace

ExitStatus show_status(const Global& global, const Options& /*options*/) {
  const Desk desk(global);
  const v1::GetStatusResponse status = status_of(desk);
  const v1::Period* running = desk.periods.at(status.time());
  desk.show(desk.row(status)
                .set("problems", list_of(status.problems()))
                .set("warnings", list_of(status.warnings()))
                .set("period", running ? Cell::text(running->name()) : Cell{"none is running"})
                .set("ready", Cell::flag(status.problems().empty())));
  if (!desk.json) {
    for (const std::string& problem : status.problems()) say("problem: " + problem);
    for (const std::string& warning : status.warnings()) say("warning: " + warning);
  }
  return status.problems().empty() ? ExitStatus::success : ExitStatus::invalid;
}

ExitStatus print_sample_tariff(const Global& /*global*/, const Options& /*options*/) {
  cmdline::Stream::standard_output().write(sample_tariff_text());
  return ExitStatus::success;
}

ExitStatus check_tariff_file(const Global& global, const Options& options) {
  const v1::Tariff tariff = read_tariff(options.file);
  std::string prices;
  for (const v1::VehicleClass& each : tariff.classes()) {
    prices.append(prices.empty() ? "" : ", ").append(each.name()).append(" ");
    prices.append(money_text(each.price(), tariff.decimals()));
  }
  Row result = describe(tariff, {});
  if (!global.json) {
    result = result.only({"currency", "time_zone"})
                 .set("prices", prices)
                 .set("zones", Cell::count(tariff.zones_size()))
                 .set("most_tokens", Cell::count(most_tokens(tariff)));
  }
  warn(result, doubts_about(tariff)).print(global.json);
  return ExitStatus::success;
}

ExitStatus lower_tariff(const Global& global, const Options& options) {
  v1::LowerTariffRequest request;
  *request.mutable_tariff() = read_tariff(options.file);
  const Desk desk(global);
  request.set_period(desk.period(options.period).number());
  const auto response = desk.call<v1::LowerTariffResponse>(request);
  return desk.report(warn(terms_of(desk, response.period()), response.warnings()),
                     "the tariff of " + response.period().name() + " is now " + options.file);
}

ExitStatus show_tariff(const Global& global, const Options& options) {
  const Desk desk(global);
  const v1::Period* period = options.period.empty() ? desk.periods.at(status_of(desk).time())
                                                    : &desk.period(options.period);
  if (!period) period = &desk.newest();
  if (desk.json)
    return desk.show(Row().set("period", period->name()).append(desk.row(period->tariff())));
  cmdline::Stream::standard_output().write("# The tariff of " + period->name() + ".\n" +
                                           tariff_text(period->tariff()));
  return ExitStatus::success;
}

ExitStatus announce_period(const Global& global, const Options& options) {
  v1::AnnouncePeriodRequest request;
  request.set_name(lower_case(options.name));
  if (!options.scheme.empty()) {
    const auto scheme = value_named<v1::Scheme>(options.scheme);
    if (!scheme) throw std::invalid_argument("--scheme is no-record, time-bound or spot-record");
    request.set_scheme(*scheme);
  }
  request.set_suite(options.suite);
  request.set_start_time(options.start);
  request.set_end_time(options.end);
  *request.mutable_tariff() = read_tariff(options.file);
  const Desk desk(global);
  const auto response = desk.call<v1::AnnouncePeriodResponse>(request);
  return desk.show(warn(terms_of(desk, response.period()), response.warnings()));
}

ExitStatus list_periods(const Global& global, const Options& /*options*/) {
  const Desk desk(global);
  Table table(desk.json, {"name", "state", "scheme", "start_time", "end_time", "vehicles",
                          "settled", "tolls", "fines"});
  desk.for_each_page<v1::ListPeriodsResponse>(v1::ListPeriodsRequest(), [&](const auto& page) {
    for (const v1::PeriodReport& report : page.periods()) table.add(figures_of(desk, report));
  });
  table.finish("no periods");
  return ExitStatus::success;
}

ExitStatus show_period(const Global& global, const Options& options) {
  const Desk desk(global);
  const v1::PeriodReport report = report_on(desk, desk.period(options.period));
  return desk.show(figures_of(desk, report).append(desk.row(report).only({"traffic", "revenue"})));
}

ExitStatus close_period(const Global& global, const Options& options) {
  const Desk desk(global);
  const v1::Period& period = desk.period(options.period);
  if (!options.yes) {
    const v1::PeriodReport report = report_on(desk, period);
    if (report.state() == v1::PERIOD_STATE_CLOSED) return desk.show(figures_of(desk, report));
    if (report.state() != v1::PERIOD_STATE_OVERDUE) {
      throw std::invalid_argument(period.name() + " cannot be closed before its deadline, " +
                                  Cell::time(settlement_deadline(period)).shown);
    }
    throw std::invalid_argument("closing " + period.name() +
                                " locks its books and purges its sightings, for good. " +
                                "Vehicles that could then never settle: " +
                                with_commas(report.vehicles() - report.settled()) + " of " +
                                with_commas(report.vehicles()) +
                                ". Undecided cases: " + with_commas(report.undecided_cases()) +
                                ". Add --yes to confirm it");
  }
  v1::ClosePeriodRequest request;
  request.set_period(period.number());
  return desk.show(figures_of(desk, desk.call<v1::ClosePeriodResponse>(request).period()));
}

ExitStatus show_head(const Global& global, const Options& /*options*/) {
  const Desk desk(global);
  desk.newest();  // an empty schedule has no head
  return desk.report(Row().set("head", desk.periods.head()), desk.periods.head());
}

}  // namespace pairgate::toll::office
