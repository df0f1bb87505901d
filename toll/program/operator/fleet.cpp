// `vehicles` apart from its import, `readers` and `operators`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "connection/credentials.hpp"
#include "connection/endpoint.hpp"
#include "openssl/sha256.hpp"
#include "program/operator/session.hpp"
#include "program/reader/admission_line.hpp"

namespace pairgate::toll::operating {
namespace {

Row vehicle_row(const Session& session, const v1::Vehicle& vehicle) {
  std::string_view state = vehicle.waiting() ? "waiting" : "enrolled";
  if (vehicle.end_time() != 0) state = "ended";
  if (vehicle.lost_time() != 0) state = "lost";
  return session.row(vehicle).remove("code").remove("waiting").set("state", state);
}

// Oldest first, and never none. Ids do not tell, as receipts bring enrolments back in any order.
std::vector<v1::Vehicle> history_of(const Session& session, const std::string& plate) {
  v1::ListVehiclesRequest request;
  request.set_plate(plate);
  std::vector<v1::Vehicle> history;
  session.for_each_page<v1::ListVehiclesResponse>(request, [&](const auto& page) {
    history.insert(history.end(), page.vehicles().begin(), page.vehicles().end());
  });
  if (history.empty()) throw std::invalid_argument("no vehicle has the plate " + excerpt(plate));
  std::ranges::sort(history, {}, [](const v1::Vehicle& each) {
    return std::tuple(each.end_time() == 0, each.end_time(), each.start_time() >= each.end_time(),
                      each.id());
  });
  return history;
}

// Readers hear only a share of the tokens that are spent, so each one heard stands for several.
std::uint64_t likely_unspent(const v1::Loss& loss, double heard_share) {
  const double spent = static_cast<double>(loss.surrendered() - loss.unseen()) / heard_share;
  const std::uint64_t owed = loss.bill().issued() - loss.bill().refunded();
  const std::uint64_t listed = std::min(loss.surrendered(), owed);
  return listed - std::min<std::uint64_t>(listed, std::llround(spent));
}

// Adds the loss to the table, and returns what to do about it.
std::string advise(const Session& session, const v1::Vehicle& vehicle, const v1::Loss& loss,
                   Table& table) {
  const v1::Period* period = session.periods.find(loss.bill().period());
  if (!period) throw session.bad_response("named a period that is not in its schedule");
  const std::string reference = "loss-" + std::to_string(vehicle.id()) + '-' + period->name();
  Cell correction;
  std::string advice;
  if (loss.bill().state() == v1::BILL_STATE_SETTLED) {
    advice = "it was settled, and needs no correction";
  } else if (loss.surrendered() == 0) {
    advice = "nothing is surrendered yet; the owner does that with the unit's seed";
  } else if (!loss.has_unseen()) {
    advice = "what readers heard is known only from " +
             Cell::time(settlement_start(*period)).shown + " until the period is closed";
  } else {
    const auto tokens = likely_unspent(loss, period->tariff().heard_share());
    correction = money_cell(-static_cast<Money>(tokens) * loss.bill().price(), session.periods);
    advice = "so many tokens were heard that all were probably spent";
    if (tokens > 0) {
      advice = fmt::format(
          "pairgate-toll correction {} {} --period {} --reference {} --reason 'unspent tokens of a "
          "lost unit'",
          for_a_shell(vehicle.account()), correction.shown, period->name(), reference);
    }
  }
  table.add(session.row(vehicle)
                .only({"account", "lost_time"})
                .append(session.row(loss.bill()))
                .append(session.row(loss).remove("bill"))
                .set("correction", correction)
                .set("reference", reference));
  return period->name() + ": " + advice;
}

template <class Take>
void for_each_caller(const Session& session, v1::Role role, Take take) {
  session.for_each_page<v1::ListCallersResponse>(v1::ListCallersRequest(), [&](const auto& page) {
    for (const v1::TollCaller& caller : page.callers()) {
      // A reader that has no credential has no role.
      if ((caller.role() == v1::ROLE_OPERATOR) == (role == v1::ROLE_OPERATOR)) take(caller);
    }
  });
}

}  // namespace

ExitStatus list_vehicles(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::ListVehiclesRequest request;
  request.set_plate(options.plate);
  request.set_account(options.account);
  Table table(session.json,
              {"plate", "account", "vehicle_class", "state", "start_time", "end_time"});
  session.for_each_page<v1::ListVehiclesResponse>(request, [&](const auto& page) {
    for (const v1::Vehicle& vehicle : page.vehicles()) table.add(vehicle_row(session, vehicle));
  });
  table.finish("no vehicles");
  return ExitStatus::success;
}

ExitStatus show_loss(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  std::vector<v1::Vehicle> lost = history_of(session, options.plate);
  std::erase_if(lost, [](const v1::Vehicle& vehicle) { return vehicle.lost_time() == 0; });
  if (lost.empty())
    throw std::invalid_argument("no unit of " + excerpt(options.plate) + " is reported lost");
  Table table(session.json, {"period", "lost_time", "state", "issued", "surrendered", "unseen",
                             "price", "amount", "correction"});
  std::vector<std::string> advice;
  for (const v1::Vehicle& vehicle : lost) {
    v1::GetLossRequest request;
    request.set_vehicle(vehicle.id());
    const auto response = session.call<v1::GetLossResponse>(request);
    for (const v1::Loss& loss : response.losses())
      advice.push_back(advise(session, vehicle, loss, table));
  }
  table.finish("the lost unit had no tokens");
  if (!session.json) std::for_each(advice.begin(), advice.end(), say);
  return ExitStatus::success;
}

ExitStatus list_readers(const GlobalOptions& global, const Options& /*options*/) {
  const Session session(global);
  Table table(session.json, {"name", "has_key", "last_time", "clock_offset", "backlog", "records",
                             "missing", "discarded", "junk", "quarantine"});
  for_each_caller(session, v1::ROLE_READER, [&](const v1::TollCaller& reader) {
    const Cell has_key = Cell::flag(reader.role() == v1::ROLE_READER);
    table.add(session.row(reader).remove("role").remove("held").set("has_key", has_key));
  });
  table.finish("no readers");
  return ExitStatus::success;
}

ExitStatus list_operators(const GlobalOptions& global, const Options& /*options*/) {
  const Session session(global);
  Table table(session.json, {"name", "held"});
  for_each_caller(session, v1::ROLE_OPERATOR, [&](const auto& caller) {
    Row row = Row().set("name", caller.name());
    if (caller.held() || !session.json) row.set("held", Cell::flag(caller.held()));
    table.add(row);
  });
  table.finish("no operators");
  return ExitStatus::success;
}

ExitStatus confirm_operators(const GlobalOptions& global, const Options& options) {
  if (options.all != options.names.empty())
    throw std::invalid_argument("name the operators to confirm, or give --all");
  const Session session(global);
  v1::ConfirmOperatorsRequest request;
  request.set_all(options.all);
  for (const std::string& name : options.names) request.add_names(composed(not_empty(name)));
  const auto response = session.call<v1::ConfirmOperatorsResponse>(request);
  return session.report(session.row(response),
                        "confirmed " + counted(response.confirmed(), "operator"));
}

ExitStatus release_reader(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::ReleaseReaderRequest request;
  request.set_reader(options.name);
  session.call<v1::ReleaseReaderResponse>(request);
  return session.report(Row().set("name", options.name), "released " + options.name);
}

ExitStatus void_results(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::VoidResultsRequest request;
  request.set_reader(options.name);
  request.set_start_time(options.start);
  request.set_end_time(options.end);
  const auto response = session.call<v1::VoidResultsResponse>(request);
  return session.show(session.row(request).append(session.row(response)));
}

ExitStatus end_enrolment(bool lost, const GlobalOptions& global, const Options& options) {
  const Session session(global);
  const std::vector<v1::Vehicle> history = history_of(session, options.plate);
  // A repeat means the unit that was lost, and not a replacement that nobody has enrolled yet.
  auto meant = history.rbegin();
  if (lost && meant->waiting()) {
    // A duplicate that a receipt has voided may lie between them.
    const auto before = std::find_if(meant + 1, history.rend(), [](const v1::Vehicle& each) {
      return each.lost_time() != 0 || each.end_time() > each.start_time();
    });
    if (before != history.rend() && before->lost_time() != 0 &&
        before->account() == meant->account())
      meant = before;
  }
  v1::EndVehicleRequest request;
  request.set_vehicle(meant->id());
  request.set_time(options.end);
  request.set_lost(lost);
  request.set_replace(options.replace);
  const auto response = session.call<v1::EndVehicleResponse>(request);
  Row result = vehicle_row(session, response.vehicle());
  if (response.has_replacement()) result.set("code", response.replacement().code());
  return session.show(result);
}

ExitStatus add_caller(v1::Role role, const GlobalOptions& global, const Options& options) {
  if (global.client.insecure)
    throw std::invalid_argument("a profile is for TLS; with --insecure, no caller needs one");
  if (options.out_file == "-")
    throw std::invalid_argument("a profile holds a secret, so --out must be a file");
  const Session session(global);
  const wire::Profile own = wire::resolve_endpoint(global.client);
  wire::Profile profile;
  profile.server = own.server;
  profile.server_name = own.server_name;
  profile.ca = own.ca;
  profile.api_key = wire::random_token("pgk_");

  v1::PutCallerRequest request;
  request.set_name(options.name);
  request.set_role(role);
  request.set_api_key_digest(text_of(openssl::Sha256().add(view_of(profile.api_key)).finish()));
  request.set_replace(options.replace);
  // The file comes first, so that the server never takes a key that is then lost.
  write_private(options.out_file, {}, Existing::refuse);
  v1::PutCallerResponse response;
  try {
    wire::write_profile(options.out_file, profile);
    response = session.call<v1::PutCallerResponse>(request);
  } catch (const std::exception&) {
    std::error_code ignored;
    std::filesystem::remove(options.out_file, ignored);
    throw;
  }
  add_admission_to_profile(options.out_file, response.admission());
  return session.report(
      Row().set("name", options.name).set("role", name_of(role)).set("profile", options.out_file),
      "the profile of " + name_of(role) + ' ' + options.name + " is in " + options.out_file);
}

ExitStatus remove_caller(v1::Role role, const GlobalOptions& global, const Options& options) {
  const Session session(global);
  bool exists = false;
  for_each_caller(session, role,
                  [&](const auto& caller) { exists |= caller.name() == options.name; });
  if (!exists)
    throw std::invalid_argument("there is no " + name_of(role) + ' ' + excerpt(options.name));
  v1::DeleteCallerRequest request;
  request.set_name(options.name);
  session.call<v1::DeleteCallerResponse>(request);
  return session.report(Row().set("name", options.name), "removed " + options.name);
}

}  // namespace pairgate::toll::operating
