#include "pairgate/toll/vehicle.hpp"

#include "base/files.hpp"
#include "connection/endpoint.hpp"
#include "vehicle/driving.hpp"
#include "vehicle/parts.hpp"
#include "vehicle/session.hpp"
#include "wire/address.hpp"

namespace pairgate::toll {
namespace {

namespace chrono = std::chrono;
namespace fs = std::filesystem;
using unit::Route;
using unit::Seed;
using unit::Session;

// What is given, over what is saved. Throws std::invalid_argument.
Route route_for(const VehicleOptions& given, const Route& saved) {
  ClientOptions options = given.server;
  if (options.profile.empty()) {
    const ClientOptions& before = saved.registration;
    if (options.server.empty()) options.server = before.server;
    if (options.server.empty()) options.server = "127.0.0.1:50061";
    if (!options.insecure && options.ca.empty()) {
      options.insecure = before.insecure;
      options.ca = before.ca;
    }
    if (options.server_name.empty()) options.server_name = before.server_name;
  }
  // A credential would be one more name for the driver, so any that was given is left out.
  const wire::Profile endpoint = wire::resolve_endpoint(options);
  if (!given.payment_server.empty()) wire::parse_addresses(given.payment_server);
  return {{.server = endpoint.server,
           .insecure = options.insecure,
           .ca = endpoint.ca,
           .server_name = endpoint.server_name,
           .connect_timeout = options.connect_timeout,
           .request_timeout = options.request_timeout,
           .retry_timeout = options.retry_timeout},
          given.payment_server.empty() ? saved.payment_server : given.payment_server};
}

Seed parse_seed(std::string_view text) try {
  return Seed::parse(text);
} catch (const std::invalid_argument&) {
  throw VehicleError(
      "the seed is mistyped, or from a newer release: it has 74 hex digits, with a checksum");
}

Usage usage_of(const v1::Period& period, const v1::Unit& vehicle, const unit::Tally& tally) {
  const v1::Tariff& tariff = period.tariff();
  const std::optional<int> index = class_index(tariff, vehicle.vehicle_class());
  const Money price = index ? tariff.classes(*index).price() : 0;
  const std::uint64_t owed = tally.issued - tally.ready;
  return {period.name(),
          tally.issued,
          tally.spent,
          owed - tally.spent,
          price,
          price * static_cast<Money>(owed),
          tally.billed,
          tariff.currency(),
          tariff.decimals(),
          chrono::sys_seconds(chrono::seconds(settlement_start(period))),
          chrono::sys_seconds(chrono::seconds(settlement_deadline(period)))};
}

}  // namespace

struct Vehicle::State {
  State(const fs::path& path, VehicleOptions given, const std::optional<Seed>& new_seed)
      : options(std::move(given)), file(path, new_seed) {}

  Seconds now() const {
    if (options.clock) return options.clock().time_since_epoch().count();
    return chrono::system_clock::to_time_t(chrono::system_clock::now());
  }

  Route route() { return route_for(options, file.route()); }
  // Each has a connection of its own, so a unit at rest holds none.
  Session connect() {
    return {file, route(), [this] { return now(); }};
  }

  Usage usage(const v1::Period& period) {
    return usage_of(period, file.vehicle(), file.tallies()[period.number()]);
  }

  Usage fill(std::string_view name, std::uint64_t count, Session::Counting counting) {
    Session online = connect();
    const v1::Period& period = online.period(name);
    online.fill(period, count, counting);
    return usage(period);
  }

  Usage settle(std::string_view name) {
    Session online = connect();
    const v1::Period& period = online.period(name);
    online.settle(period);
    Usage settled = usage(period);
    if (settled.issued == 0) settled.billed = 0;
    return settled;
  }

  VehicleOptions options;
  unit::File file;
};

Vehicle::Vehicle(std::unique_ptr<State> state) : state_(std::move(state)) {
  if (state_->file.is_enrolled()) return;
  throw VehicleError("the unit in " + quoted(state_->file.path()) +
                     " has not finished enrolling: enrol or restore it again");
}

Vehicle::Vehicle(const fs::path& file, const VehicleOptions& options)
    : Vehicle(std::make_unique<State>(file, options, std::nullopt)) {}

Vehicle::Vehicle(Vehicle&&) noexcept = default;
Vehicle& Vehicle::operator=(Vehicle&&) noexcept = default;
Vehicle::~Vehicle() = default;

// The seed is on disk before the code is spent on it.
Vehicle Vehicle::enrol(const fs::path& file, std::string_view code, const VehicleOptions& options) {
  auto state = std::make_unique<State>(file, options, Seed::random());
  state->connect().enrol(code);
  return Vehicle(std::move(state));
}

Vehicle Vehicle::restore(const fs::path& file, std::string_view seed, const VehicleOptions& options,
                         OldUnit old_unit) {
  const Seed parsed = parse_seed(seed);
  auto state = std::make_unique<State>(file, options, parsed);
  if (state->file.seed() != parsed)
    throw VehicleError(quoted(file) + " is a unit with another seed: name a new file");
  state->connect().restore(old_unit);
  return Vehicle(std::move(state));
}

Usage Vehicle::top_up(std::uint64_t count, std::string_view period) {
  return state_->fill(period, count, Session::Counting::ready);
}

Usage Vehicle::register_for(std::uint64_t count, std::string_view period) {
  return state_->fill(period, count, Session::Counting::ready_or_spent);
}

std::string Vehicle::refresh() { return state_->connect().schedule().head(); }

std::string Vehicle::check_head(std::string_view other) {
  const auto head = token_list::Head::parse(other);
  Schedule held = *state_->file.schedule();
  if (head.size > held.size()) held = state_->connect().schedule();
  held.check_head(head);
  return held.head();
}

std::vector<Beacon> Vehicle::drive(std::span<const Fix> fixes) {
  return unit::drive(state_->file, fixes, state_->now());
}

Usage Vehicle::settle(std::string_view period) {
  if (period.empty()) throw VehicleError("name the period to settle");
  try {
    return state_->settle(period);
  } catch (const ServiceError& error) {
    // The toll's books went back in time during the call.
    if (error.reason() != "SETBACK") throw;
  }
  return state_->settle(period);
}

std::uint64_t Vehicle::surrender() { return state_->connect().surrender(); }

Enrolment Vehicle::enrolment() const {
  const v1::Unit vehicle = state_->file.vehicle();
  return {vehicle.plate(), vehicle.vehicle_class(), vehicle.account()};
}

std::vector<Usage> Vehicle::usage() const {
  unit::File& file = state_->file;
  std::vector<Usage> all;
  file.read([&] {
    const auto schedule = file.schedule();
    for (const auto& [number, tally] : file.tallies()) {
      const v1::Period* period = schedule->find(number);
      if (period) all.push_back(usage_of(*period, file.vehicle(), tally));
    }
  });
  return all;
}

std::string Vehicle::seed() const { return state_->file.seed().text(); }

void VehicleParts::catch_up(Vehicle& vehicle) { vehicle.state_->connect().reconcile(); }

AccountAccess VehicleParts::account(Vehicle& vehicle) {
  const Session online = vehicle.state_->connect();
  return {online.payment(), unit_key(vehicle.state_->file.seed().bytes()), online.schedule()};
}

}  // namespace pairgate::toll
