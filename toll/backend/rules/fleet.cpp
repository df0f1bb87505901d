// The operator's calls on vehicles.
#include "openssl/random.hpp"
#include "pairgate/toll/v1/operator.pb.h"
#include "protocol/broadcast.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/ledger.hpp"

namespace pairgate::toll::backend {

constexpr int max_rows = 1000;

v1::Vehicle shown(const StoredVehicle& vehicle) {
  v1::Vehicle out;
  out.set_id(vehicle.id);
  out.set_plate(vehicle.unit.plate());
  out.set_account(vehicle.unit.account());
  out.set_vehicle_class(vehicle.unit.vehicle_class());
  out.set_start_time(vehicle.start_time);
  out.set_end_time(vehicle.end_time);
  out.set_lost_time(vehicle.lost_time);
  out.set_code(vehicle.code);
  return out;
}

// 100 random bits, in four groups of five.
std::string new_code() {
  constexpr std::string_view digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  Wiped<std::array<std::uint8_t, 20>> random;
  openssl::fill_random(random.value);
  std::string code;
  for (const std::uint8_t byte : random.value) {
    if (code.size() % 6 == 5) code += '-';
    code += digits[byte % digits.size()];
  }
  return code;
}

StoredVehicle add_vehicle(Books& books, const v1::Unit& unit, Seconds start,
                          std::int64_t replaces = 0) {
  std::array<std::uint8_t, 16> public_id{};
  Wiped<Digest> spot_secret;
  openssl::fill_random(public_id);
  openssl::fill_random(spot_secret.value);
  const std::string code = new_code();
  const std::int64_t id = books.integer(
      ("INSERT INTO vehicles (id, plate, plate_key, account, class, start_time, replaces, code,"
       " code_digest, public_id, spot_secret) VALUES (" +
       next_id("vehicles") + ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id")
          .c_str(),
      unit.plate(), required_plate(unit.plate()), unit.account(), unit.vehicle_class(), start,
      replaces, code, code_digest(code), public_id, spot_secret.value);
  return vehicle_numbered(books, id);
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
std::string account_of(Books& books, const v1::VehicleRow& row) {
  check_text("an account's name", row.account(), 1, 64);
  check_text("the holder", row.holder(), 0, 200);
  require(row.credit_limit() >= 0 && row.credit_limit() <= max_amount,
          "the credit limit is out of range");
  Rows account(books, "SELECT name, holder, prepaid, credit_limit FROM accounts WHERE name = ?",
               account_spelling(books, row.account()));
  if (!account.next()) {
    require(row.prepaid() || row.has_credit_limit(), "a new postpaid account needs a credit limit");
    books.run("INSERT INTO accounts VALUES (?, ?, ?, ?, 0)", row.account(), row.holder(),
              row.prepaid() ? 1 : 0, row.credit_limit());
    return row.account();
  }
  const std::string exists = "the account \"" + account.text(0) + "\" exists, ";
  require(!row.has_holder() || row.holder() == account.text(1), exists + "with another holder");
  require(!row.has_prepaid() || row.prepaid() == (account.integer(2) != 0),
          exists + (row.prepaid() ? "and is postpaid" : "and is prepaid"));
  require(!row.has_credit_limit() || row.credit_limit() == account.integer(3),
          exists + "with another credit limit");
  return account.text(0);
}

void import_row(Books& books, const v1::VehicleRow& row, const v1::Tariff& tariff, Seconds now,
                v1::ImportResult& result) {
  const std::string key = required_plate(row.plate());
  check_text("the plate", row.plate(), 1, 128);
  check_time("the start", row.start_time());
  v1::Unit unit;
  unit.set_plate(row.plate());
  unit.set_vehicle_class(class_of(row, tariff));
  unit.set_account(account_of(books, row));

  const Seconds start = row.start_time() != 0 ? row.start_time() : now;
  const auto last = find_vehicle(books, "WHERE plate_key = ? ORDER BY id DESC", key);
  const bool has_same_owner = last && last->unit.account() == unit.account();
  if (last && last->end_time == 0) {
    require(has_same_owner && last->unit.vehicle_class() == unit.vehicle_class(),
            "the plate is enrolled already, as a " + last->unit.vehicle_class() + " of \"" +
                last->unit.account() + "\": end that first");
    *result.mutable_vehicle() = shown(*last);
    return;
  }
  // Else an old file, imported again, would give a sold car back to its seller.
  if (last && (start < last->end_time || (has_same_owner && row.start_time() == 0))) {
    throw Refusal::invalid_field("the plate's enrolment ended at " + time_text(last->end_time) +
                                 ": to enrol it again, give a start from then on");
  }
  *result.mutable_vehicle() = shown(add_vehicle(books, unit, start));
  result.set_added(true);
  if (start < now) reassign_deeds(books, key, now);
}

v1::ImportVehiclesResponse import_vehicles(Context& context,
                                           const v1::ImportVehiclesRequest& request) {
  require(request.rows_size() >= 1 && request.rows_size() <= max_rows, "send 1 to 1,000 rows");
  const auto schedule = context.schedule();
  if (!schedule->newest()) {
    throw Refusal(Code::not_found, "PERIOD_NOT_FOUND",
                  "announce a period first, since its tariff names the classes");
  }
  const Seconds now = context.now();
  v1::ImportVehiclesResponse response;
  context.store.write([&](Books& books) {
    const std::int64_t last_id = books.integer("SELECT max(id) FROM vehicles");
    if (request.dry_run()) books.execute("SAVEPOINT request");
    for (const v1::VehicleRow& row : request.rows()) {
      v1::ImportResult& result = *response.add_results();
      books.execute("SAVEPOINT one_row");
      try {
        import_row(books, row, schedule->newest()->tariff(), now, result);
      } catch (const Refusal& fault) {
        result.set_error(fault.what());
        books.execute("ROLLBACK TO one_row");
      }
      books.execute("RELEASE one_row");
      if (request.dry_run() && stored(result.vehicle().id()) > last_id) {
        result.mutable_vehicle()->clear_id();
        result.mutable_vehicle()->clear_code();
      }
    }
    if (request.dry_run()) books.execute("ROLLBACK TO request");
  });
  return response;
}

v1::ListVehiclesResponse list_vehicles(Context& context, const v1::ListVehiclesRequest& request) {
  const std::string plate = request.plate().empty() ? "" : required_plate(request.plate());
  const std::string sql = select_vehicles + "WHERE " + filter("plate_key", 1, plate) + " AND " +
                          filter("account", 2, request.account()) +
                          " AND id > ?3 ORDER BY id LIMIT ?4";
  return context.store.read([&](Books& books) {
    Rows rows(books, sql.c_str(), plate, account_spelling(books, request.account()),
              number_after(request.page_token()), page_size(request) + 1);
    v1::ListVehiclesResponse response;
    response.set_next_page_token(take_page(
        rows, page_size(request), [&] { *response.add_vehicles() = shown(read_vehicle(rows)); }));
    return response;
  });
}

StoredVehicle replacement_for(Books& books, const StoredVehicle& ended) {
  const auto next =
      find_vehicle(books, "WHERE plate_key = ? AND id > ? ORDER BY id", ended.plate_key, ended.id);
  if (!next) return add_vehicle(books, ended.unit, ended.end_time, ended.id);
  require(books.integer("SELECT replaces FROM vehicles WHERE id = ?", next->id) == ended.id,
          "the plate has been enrolled again since");
  return *next;
}

v1::EndVehicleResponse end_vehicle(Context& context, const v1::EndVehicleRequest& request) {
  const Seconds now = context.now();
  const Seconds time = request.time() != 0 ? request.time() : now;
  require(time > 0 && time <= now, "the time must not be in the future");
  return context.store.write([&](Books& books) {
    const StoredVehicle before = vehicle_numbered(books, stored(request.vehicle()));
    require(request.time() == 0 || time >= before.start_time,
            "the time is before the enrolment's start, " + time_text(before.start_time));
    require(request.time() == 0 || before.end_time == 0 || before.end_time == time,
            "the enrolment ended already, at " + time_text(before.end_time));
    books.run("UPDATE vehicles SET end_time = ?, code = '' WHERE id = ? AND end_time = 0", time,
              before.id);
    if (request.lost()) {
      books.run(
          "UPDATE vehicles SET lost_time = ?1 WHERE id = ?2 AND lost_time NOT BETWEEN 1 AND ?1",
          time, before.id);
    }
    const StoredVehicle after = vehicle_numbered(books, before.id);
    v1::EndVehicleResponse response;
    *response.mutable_vehicle() = shown(after);
    if (request.replace()) *response.mutable_replacement() = shown(replacement_for(books, after));
    reassign_deeds(books, after.plate_key, now);
    return response;
  });
}

std::uint64_t count_unseen(SightingStore& road, const Voids& voids,
                           std::span<const Digest> messages, Seconds lost_time) {
  std::uint64_t unseen = 0;
  for (std::vector<Sighting>& sightings : road.find(messages)) {
    voids.remove_from(sightings);
    const auto is_earlier = [&](const Sighting& each) { return each.time < lost_time; };
    unseen += std::none_of(sightings.begin(), sightings.end(), is_earlier) ? 1 : 0;
  }
  return unseen;
}

v1::GetLossResponse get_loss(Context& context, const v1::GetLossRequest& request) {
  apply_deadlines(context);
  const auto schedule = context.schedule();
  const Seconds now = context.now();
  return context.store.read([&](Books& books) {
    const StoredVehicle vehicle = vehicle_numbered(books, stored(request.vehicle()));
    v1::GetLossResponse response;
    for (std::uint32_t number = 1; number <= schedule->period_count(); ++number) {
      const auto bill = find_bill(books, vehicle.id, number);
      if (!bill) continue;
      std::vector<Digest> messages;
      Rows rows(books,
                "SELECT message FROM blocked WHERE vehicle = ? AND period = ? AND"
                " length(message) = 32",
                vehicle.id, number);
      while (rows.next())
        std::copy_n(rows.view(0).begin(), sizeof(Digest), messages.emplace_back().begin());
      v1::Loss& loss = *response.add_losses();
      *loss.mutable_bill() = bill->shown;
      loss.set_surrendered(messages.size());
      const v1::Period& period = *schedule->find(number);
      if (now < settlement_start(period) || is_closed(books, number)) continue;
      loss.set_unseen(
          count_unseen(*context.sealed_road(period), Voids(books), messages, vehicle.lost_time));
    }
    return response;
  });
}

}  // namespace pairgate::toll::backend
