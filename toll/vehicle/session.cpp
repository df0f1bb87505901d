#include "vehicle/session.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace pairgate::toll::unit {
namespace {

Link payment_link(const Route& route, const Link& registration) {
  if (route.payment_server.empty()) return registration;
  ClientOptions options = route.registration;
  options.server = route.payment_server;
  return Link(options);
}

// The first index of the tokens that can be spent only after this time.
std::uint64_t first_index_after(const v1::Period& period, Seconds time) {
  if (time < period.start_time()) return 0;
  if (period.scheme() != v1::SCHEME_TIME_BOUND || time >= period.end_time()) return index_limit;
  return first_index_of(period, interval_at(period, time)) + period.slots();
}

// A driver has no credential, so the usual advice would mislead.
template <class Response>
Response ask_for_unit(const Link& link, const google::protobuf::Message& request) try {
  auto response = link.call<Response>(request);
  if (response.unit().vehicle_id().empty()) throw link.bad_response("named no vehicle");
  return response;
} catch (const ServiceError& error) {
  if (!is_among(error, {"UNKNOWN_CODE", "UNKNOWN_UNIT"})) throw;
  throw ServiceError(
      error.code(), error.reason(),
      error.reason() == "UNKNOWN_CODE"
          ? "the server refused the code: it is mistyped, or another unit has used it"
          : "the server knows no unit with this seed: is it the right toll's? If its books "
            "were restored since, run `vehicle enrol` on this file, with a code for the vehicle");
}

}  // namespace

bool is_among(const ServiceError& error, std::initializer_list<std::string_view> reasons) {
  return std::find(reasons.begin(), reasons.end(), error.reason()) != reasons.end();
}

std::string about_period(const v1::Period& period) { return "the period \"" + period.name() + '"'; }

Session::Session(File& file, Route route, Clock clock)
    : file_(file),
      lock_(file.lock([] {})),
      route_(std::move(route)),
      clock_(std::move(clock)),
      registration_(route_.registration),
      payment_(payment_link(route_, registration_)),
      schedule_(registration_.schedule(*file.schedule())) {
  // A server that may yet refuse the code does not get to pin its key.
  if (!file_.is_enrolled()) return;
  file_.save(schedule_);
  present_receipts();
}

const v1::Period& Session::period(std::string_view name) const {
  if (!name.empty()) {
    if (const v1::Period* named = schedule_.named(name)) return *named;
    throw VehicleError("the schedule has no period named \"" + std::string(name) + '"');
  }
  const Seconds now = clock_();
  for (std::uint32_t number = 1; number <= schedule_.period_count(); ++number) {
    if (now < schedule_.find(number)->end_time()) return *schedule_.find(number);
  }
  throw VehicleError("no period runs or is announced, by this unit's clock");
}

void Session::enrol(std::string_view code) {
  v1::EnrolRequest request;
  request.set_code(std::string(code));
  request.set_unit_key(unit_key(file_.seed().bytes()));
  const auto response = ask_for_unit<v1::EnrolResponse>(registration_, request);
  file_.write([&] {
    adopt(response.unit());
    keep_receipt(response.receipt());
  });
  // It is enrolling again, at a toll that had forgotten it.
  if (!epoch_ && !file_.tallies().empty()) present_receipts();
}

void Session::adopt(const v1::Unit& vehicle) {
  if (file_.is_enrolled() && file_.vehicle().vehicle_id() != vehicle.vehicle_id())
    throw VehicleError(quoted(file_.path()) + " is another vehicle's: name a new file");
  file_.write([&] {
    file_.enrol(vehicle, route_);
    file_.save(schedule_);
  });
}

void Session::restore(OldUnit old_unit) {
  v1::GetUnitRequest request;
  request.set_unit_key(unit_key(file_.seed().bytes()));
  adopt(ask_for_unit<v1::GetUnitResponse>(registration_, request).unit());
  reconcile();
  present_receipts();
  if (old_unit != OldUnit::destroyed) return;
  // A new device's clock may be slow, and would take spent tokens for those still to come.
  const Seconds now = std::max(clock_(), registration_.call<v1::GetUnitResponse>(request).time());
  for (const auto& [number, tally] : file_.tallies()) {
    if (tally.is_stopped) continue;
    const v1::Period& listed = *schedule_.find(number);
    const std::uint64_t first = first_index_after(listed, now + clock_tolerance(listed));
    fetch_foreign(number, first);
    file_.trust_from(number, first);
  }
}

}  // namespace pairgate::toll::unit
