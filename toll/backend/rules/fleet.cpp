// The operator's calls on vehicles.
#include "base/wipe.hpp"
#include "openssl/random.hpp"
#include "secrets/box.hpp"
#include "toll_rules/billing.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/codes.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/registration.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int max_rows = 1000;

StoredVehicle vehicle_numbered(Snapshot db, std::uint64_t id) {
  if (auto vehicle = find_vehicle(db, stored(id))) return *vehicle;
  throw Refusal(Code::not_found, "VEHICLE_NOT_FOUND", "there is no such vehicle");
}

// One whose code cannot be opened gets a new one, or it could never be enrolled.
v1::Vehicle with_its_code(Transaction db, const secrets::Box& box, const StoredVehicle& vehicle) {
  v1::Vehicle shown = vehicle.shown();
  shown.set_code(opened_code(box, vehicle.code));
  if (shown.waiting() && shown.code().empty()) {
    shown.set_code(new_code());
    replace_code(db, vehicle.id, sealed_code(box, shown.code()), code_digest(shown.code()));
  }
  return shown;
}

v1::Vehicle add_vehicle(Transaction db, const secrets::Box& box, const v1::Unit& unit,
                        Seconds start, std::int64_t replaces = 0) {
  std::array<std::uint8_t, 16> public_id{};
  Wiped<Digest> spot_secret;
  openssl::fill_random(public_id);
  openssl::fill_random(spot_secret.value);
  const std::string code = new_code();
  StoredVehicle vehicle{.plate_key = required_plate(unit.plate()),
                        .start_time = start,
                        .replaces = replaces,
                        .code = sealed_code(box, code),
                        .unit = unit};
  vehicle.unit.set_vehicle_id(public_id.data(), public_id.size());
  vehicle.unit.set_spot_secret(spot_secret.value.data(), spot_secret.value.size());
  vehicle.id = insert_vehicle(db, vehicle, code_digest(code));
  v1::Vehicle shown = vehicle.shown();
  shown.set_code(code);
  return shown;
}

std::string class_of(const v1::VehicleRow& row, const v1::Tariff& tariff) {
  if (const auto index = class_index(tariff, row.vehicle_class()))
    return tariff.classes(*index).name();
  std::string known;
  for (const v1::VehicleClass& each : tariff.classes())
    known += (known.empty() ? "" : ", ") + each.name();
  throw Refusal::invalid_field("the class is not one of the tariff's: " + known);
}

// Makes it if need be, and returns its name as it is stored.
std::string account_of(Transaction db, const v1::VehicleRow& row) {
  check_text("an account's name", row.account(), 1, 64);
  check_account_terms(row.holder(), row.credit_limit());
  const auto account = find_terms(db, row.account());
  if (!account) {
    require(row.prepaid() || row.has_credit_limit(), "a new postpaid account needs a credit limit");
    v1::Account made;
    made.set_name(row.account());
    made.set_holder(row.holder());
    made.set_prepaid(row.prepaid());
    made.set_credit_limit(row.credit_limit());
    save_account(db, made);
    return row.account();
  }
  const std::string exists = "the account \"" + account->name() + "\" exists, ";
  require(!row.has_holder() || row.holder() == account->holder(), exists + "with another holder");
  require(!row.has_prepaid() || row.prepaid() == account->prepaid(),
          exists + (row.prepaid() ? "and is postpaid" : "and is prepaid"));
  require(!row.has_credit_limit() || row.credit_limit() == account->credit_limit(),
          exists + "with another credit limit");
  return account->name();
}

void import_row(Transaction db, const secrets::Box& box, const v1::VehicleRow& row,
                const v1::Tariff& tariff, Seconds now, v1::ImportResult& result) {
  const std::string key = required_plate(row.plate());
  check_text("the plate", row.plate(), 1, 128);
  check_time("the start", row.start_time());
  v1::Unit unit;
  unit.set_plate(row.plate());
  unit.set_vehicle_class(class_of(row, tariff));
  unit.set_account(account_of(db, row));

  const Seconds start = row.start_time() != 0 ? row.start_time() : now;
  const auto last = last_enrolment(db, key);
  const bool has_same_owner = last && last->unit.account() == unit.account();
  if (last && last->end_time == 0) {
    require(has_same_owner && last->unit.vehicle_class() == unit.vehicle_class(),
            "the plate is enrolled already, as a " + last->unit.vehicle_class() + " of \"" +
                last->unit.account() + "\": end that first");
    *result.mutable_vehicle() = with_its_code(db, box, *last);
    return;
  }
  // Else an old file, imported again, would give a sold car back to its seller.
  if (last && (start < last->end_time || (has_same_owner && row.start_time() == 0))) {
    throw Refusal::invalid_field("the plate's enrolment ended at " + utc_time(last->end_time) +
                                 ": to enrol it again, give a start from then on");
  }
  *result.mutable_vehicle() = add_vehicle(db, box, unit, start);
  result.set_added(true);
  if (start < now) reassign_cases(db, key, now);
}

v1::Vehicle replacement_for(Transaction db, const secrets::Box& box, const StoredVehicle& ended) {
  const auto next = next_enrolment(db, ended);
  if (!next) return add_vehicle(db, box, ended.unit, ended.end_time, ended.id);
  const StoredVehicle last = last_enrolment(db, ended.plate_key).value_or(*next);
  require(next->replaces == ended.id && (last.id == next->id || last.end_time != 0),
          "the plate has been enrolled again since");
  return with_its_code(db, box, *next);
}

std::uint64_t count_unseen(SightingStore& store, const Voids& voids,
                           std::span<const Digest> messages, Seconds lost_time) {
  std::uint64_t unseen = 0;
  for (std::vector<Sighting>& sightings : store.find(messages)) {
    voids.remove_from(sightings);
    const auto is_earlier = [&](const Sighting& each) { return each.time < lost_time; };
    unseen += std::none_of(sightings.begin(), sightings.end(), is_earlier) ? 1 : 0;
  }
  return unseen;
}

}  // namespace

v1::ImportVehiclesResponse import_vehicles(Context& context,
                                           const v1::ImportVehiclesRequest& request) {
  require(request.rows_size() >= 1 && request.rows_size() <= max_rows, "send 1 to 1,000 rows");
  const auto schedule = context.schedule();
  if (!schedule->newest()) {
    throw Refusal(Code::not_found, "PERIOD_NOT_FOUND",
                  "announce a period first, since its tariff names the classes");
  }
  const Seconds now = context.now();
  context.codes->prepare();
  v1::ImportVehiclesResponse response;
  const auto import_all = [&](Transaction db) {
    const std::int64_t last_id = last_vehicle_id(db);
    for (const v1::VehicleRow& row : request.rows()) {
      v1::ImportResult& result = *response.add_results();
      db.attempt([&] {
        try {
          import_row(db, *context.codes, row, schedule->newest()->tariff(), now, result);
        } catch (const Refusal& fault) {
          result.set_error(fault.what());
        }
        return result.error().empty();
      });
      if (request.dry_run() && stored(result.vehicle().id()) > last_id) {
        result.mutable_vehicle()->clear_id();
      }
      // A dry run may have made one that it does not keep.
      if (request.dry_run() && result.has_vehicle()) result.mutable_vehicle()->clear_code();
    }
    return !request.dry_run();
  };
  context.store.write(everything,
                      [&](Transaction db) { db.attempt([&] { return import_all(db); }); });
  return response;
}

v1::ListVehiclesResponse list_vehicles(Context& context, const v1::ListVehiclesRequest& request) {
  const std::string plate = request.plate().empty() ? "" : required_plate(request.plate());
  v1::ListVehiclesResponse page = context.store.read(
      [&](Snapshot db) { return vehicle_page(db, plate, request.account(), page_of(request)); });
  bool has_key = true;
  for (v1::Vehicle& each : *page.mutable_vehicles()) {
    const std::string kept = std::exchange(*each.mutable_code(), "");
    try {
      if (has_key) each.set_code(opened_code(*context.codes, kept));
    } catch (const ServiceError&) {
      has_key = false;  // the list is of use without them
    }
  }
  return page;
}

v1::EndVehicleResponse end_vehicle(Context& context, const v1::EndVehicleRequest& request) {
  const Seconds now = context.now();
  const Seconds time = request.time() != 0 ? request.time() : now;
  require(time > 0 && time <= now, "the time must not be in the future");
  if (request.replace()) context.codes->prepare();
  return context.store.write(everything, [&](Transaction db) {
    StoredVehicle vehicle = vehicle_numbered(db, request.vehicle());
    require(request.time() == 0 || time >= vehicle.start_time,
            "the time is before the enrolment's start, " + utc_time(vehicle.start_time));
    require(request.time() == 0 || vehicle.end_time == 0 || vehicle.end_time == time,
            "the enrolment ended already, at " + utc_time(vehicle.end_time));
    if (vehicle.end_time == 0) {
      vehicle.end_time = time;
      vehicle.code.clear();
    }
    if (request.lost() && (vehicle.lost_time == 0 || vehicle.lost_time > time))
      vehicle.lost_time = time;
    save_ending(db, vehicle);
    v1::EndVehicleResponse response;
    *response.mutable_vehicle() = vehicle.shown();
    if (request.replace())
      *response.mutable_replacement() = replacement_for(db, *context.codes, vehicle);
    reassign_cases(db, vehicle.plate_key, now);
    return response;
  });
}

v1::GetLossResponse get_loss(Context& context, const v1::GetLossRequest& request) {
  apply_deadlines(context);
  const auto schedule = context.schedule();
  const Seconds now = context.now();
  return context.store.read([&](Snapshot db) {
    const StoredVehicle vehicle = vehicle_numbered(db, request.vehicle());
    v1::GetLossResponse response;
    for (std::uint32_t number = 1; number <= schedule->period_count(); ++number) {
      const auto bill = find_bill(db, vehicle.id, number);
      if (!bill) continue;
      const std::vector<Digest> messages = blocked_tokens(db, vehicle.id, number);
      v1::Loss& loss = *response.add_losses();
      *loss.mutable_bill() = bill->shown;
      loss.set_surrendered(messages.size());
      const v1::Period& period = *schedule->find(number);
      if (now < settlement_start(period) || is_closed(db, number)) continue;
      loss.set_unseen(
          count_unseen(*context.sealed_sightings(period), Voids(db), messages, vehicle.lost_time));
    }
    return response;
  });
}

}  // namespace pairgate::toll::backend
