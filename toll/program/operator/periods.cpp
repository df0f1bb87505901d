// `status`, `tariff` and `period`.
#include <fmt/format.h>

#include "cmdline/input/secret_file.hpp"
#include "cmdline/input/text_input.hpp"
#include "program/operator/session.hpp"
#include "program/operator/tariff_text.hpp"
#include "protocol/tariff_file.hpp"

namespace pairgate::toll::operating {
namespace {

Cell list_of(const auto& sentences) {
  return Cell::hidden(Json::array_t(sentences.begin(), sentences.end()));
}

Row warn(Row result, const auto& warnings) {
  for (const std::string& warning : warnings) note("pairgate-toll: warning: " + warning);
  return result.set("warnings", list_of(warnings));
}

v1::Tariff tariff_in(Text file, Text encoding) {
  const SecretText text = read_secret_text(file, encoding, max_tariff_file_bytes);
  try {
    return parse_tariff(view(text));
  } catch (const std::invalid_argument& cause) {
    throw std::invalid_argument(pairgate::quoted(file) + ": " + cause.what() +
                                encoding_advice(view(text)));
  }
}

Row terms_of(const Session& session, const v1::Period& period) {
  return session.row(period)
      .only({"name", "number", "scheme", "suite", "start_time", "end_time"})
      .set("settlement_start", Cell::time(settlement_start(period)))
      .set("settlement_deadline", Cell::time(settlement_deadline(period)));
}

Row figures_of(const Session& session, const v1::PeriodReport& report) {
  return terms_of(session, report.period())
      .append(session.row(report).only(
          {"state", "vehicles", "settled", "issued", "refunded", "sightings", "undecided_cases"}))
      .append(session.row(report.total()).remove("start_time"))
      .set("currency", report.period().tariff().currency());
}

v1::PeriodReport report_on(const Session& session, const v1::Period& period) {
  v1::GetPeriodRequest request;
  request.set_period(period.number());
  return session.call<v1::GetPeriodResponse>(request).period();
}

v1::GetStatusResponse status_of(const Session& session) {
  return session.call<v1::GetStatusResponse>(v1::GetStatusRequest());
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

ExitStatus print_status(const v1::GetStatusResponse& status, const Schedule& periods, bool json) {
  const v1::Period* running = periods.at(status.time());
  describe(status, periods)
      .set("problems", list_of(status.problems()))
      .set("warnings", list_of(status.warnings()))
      .set("period", running ? Cell::text(running->name()) : Cell{"none is running"})
      .set("ready", Cell::flag(status.problems().empty()))
      .print(json);
  if (!json) {
    for (const std::string& problem : status.problems()) say("problem: " + problem);
    for (const std::string& warning : status.warnings()) say("warning: " + warning);
  }
  return status.problems().empty() ? ExitStatus::success : ExitStatus::invalid;
}

}  // namespace

ExitStatus show_status(const GlobalOptions& global, const Options& /*options*/) {
  std::optional<Session> session;
  try {
    session.emplace(global);
  } catch (const ServiceError& error) {
    // A server whose schedule is damaged can still say so.
    if (error.reason().empty()) throw;
    const auto status =
        Link(Session::impatient(global.client)).call<v1::GetStatusResponse>(v1::GetStatusRequest());
    if (status.problems().empty()) throw;
    return print_status(status, {}, global.json);
  }
  return print_status(status_of(*session), session->periods, global.json);
}

ExitStatus print_sample_tariff(const GlobalOptions& /*global*/, const Options& /*options*/) {
  Stream::standard_output().write(sample_tariff_text());
  return ExitStatus::success;
}

ExitStatus check_tariff_file(const GlobalOptions& global, const Options& options) {
  const v1::Tariff tariff = tariff_in(options.file, global.encoding);
  std::string prices;
  for (const v1::VehicleClass& each : tariff.classes()) {
    prices.append(prices.empty() ? "" : ", ").append(each.name()).append(" ");
    prices.append(money_text(each.price(), tariff.decimals()));
  }
  Row result = describe(tariff, {});
  if (!global.json) {
    result = result.only({"currency", "time_zone"})
                 .set("prices", prices)
                 .set("zones", tariff.zones_size())
                 .set("most_tokens", most_tokens(tariff));
  }
  warn(result, doubts_about(tariff)).print(global.json);
  return ExitStatus::success;
}

ExitStatus lower_tariff(const GlobalOptions& global, const Options& options) {
  v1::LowerTariffRequest request;
  request.set_abandon_lost(options.abandon_lost);
  *request.mutable_tariff() = tariff_in(options.file, global.encoding);
  const Session session(global);
  request.set_period(session.period(options.period).number());
  const auto response = session.call<v1::LowerTariffResponse>(request);
  return session.report(warn(terms_of(session, response.period()), response.warnings()),
                        "the tariff of " + response.period().name() + " is now " + options.file);
}

ExitStatus show_tariff(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  const v1::Period* period = options.period.empty() ? session.periods.at(status_of(session).time())
                                                    : &session.period(options.period);
  if (!period) period = &session.newest();
  if (session.json)
    return session.show(Row().set("period", period->name()).append(session.row(period->tariff())));
  Stream::standard_output().write("# The tariff of " + period->name() + ".\n" +
                                  tariff_text(period->tariff()));
  return ExitStatus::success;
}

ExitStatus announce_period(const GlobalOptions& global, const Options& options) {
  v1::AnnouncePeriodRequest request;
  request.set_name(lower_case(options.name));
  if (!options.scheme.empty()) {
    const auto scheme = value_named<v1::Scheme>(options.scheme);
    if (!scheme) throw std::invalid_argument("--scheme is no-record, time-bound or spot-record");
    request.set_scheme(*scheme);
  }
  request.set_suite(options.suite);
  request.set_abandon_lost(options.abandon_lost);
  request.set_start_time(options.start);
  request.set_end_time(options.end);
  *request.mutable_tariff() = tariff_in(options.file, global.encoding);
  const Session session(global);
  const auto response = session.call<v1::AnnouncePeriodResponse>(request);
  return session.show(warn(terms_of(session, response.period()), response.warnings()));
}

ExitStatus list_periods(const GlobalOptions& global, const Options& /*options*/) {
  const Session session(global);
  Table table(session.json, {"name", "state", "scheme", "start_time", "end_time", "vehicles",
                             "settled", "tolls", "fines"});
  session.for_each_page<v1::ListPeriodsResponse>(v1::ListPeriodsRequest(), [&](const auto& page) {
    for (const v1::PeriodReport& report : page.periods()) table.add(figures_of(session, report));
  });
  table.finish("no periods");
  return ExitStatus::success;
}

ExitStatus show_period(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  const v1::PeriodReport report = report_on(session, session.period(options.period));
  return session.show(
      figures_of(session, report).append(session.row(report).only({"traffic", "revenue"})));
}

ExitStatus close_period(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  const v1::Period& period = session.period(options.period);
  if (!options.yes) {
    const v1::PeriodReport report = report_on(session, period);
    if (report.state() == v1::PERIOD_STATE_CLOSED) return session.show(figures_of(session, report));
    if (report.state() != v1::PERIOD_STATE_OVERDUE) {
      throw std::invalid_argument(period.name() + " cannot be closed before its deadline, " +
                                  Cell::time(settlement_deadline(period)).shown);
    }
    throw std::invalid_argument(fmt::format(
        "closing {} locks its books and purges its sightings, for good. Vehicles that could then "
        "never settle: {} of {}. Undecided cases: {}. Add --yes to confirm it",
        period.name(), with_commas(report.vehicles() - report.settled()),
        with_commas(report.vehicles()), with_commas(report.undecided_cases())));
  }
  v1::ClosePeriodRequest request;
  request.set_period(period.number());
  return session.show(figures_of(session, session.call<v1::ClosePeriodResponse>(request).period()));
}

ExitStatus show_head(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  session.newest();  // an empty schedule has no head
  const std::string own = session.periods.head();
  if (!options.other_head) return session.report(Row().set("head", own), own);
  const token_list::Head& other = *options.other_head;
  session.periods.check_head(other);
  return session.report(Row().set("head", own).set("extends", other.text()),
                        token_list::agreement_text(own, other));
}

}  // namespace pairgate::toll::operating
