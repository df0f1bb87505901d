#include "toll_store/vehicles.hpp"

#include "postgres/array.hpp"
#include "toll_store/fingerprints.hpp"
#include "toll_store/ledger.hpp"
#include "toll_store/queries.hpp"

namespace pairgate::toll::backend {
namespace {

const std::string select_vehicles =
    "SELECT id, plate_key, start_time, end_time, lost_time, replaces, code, public_id, spot_secret,"
    " plate, class, account, fingerprint FROM vehicles WHERE ";
constexpr int fingerprint_column = 12;

constexpr std::string_view void_enrolment =
    "(end_time != 0 AND end_time <= start_time AND unit_digest IS NULL)";
// Of two that end together, one that covers no time is the later.
constexpr std::string_view owners_order = "end_time = 0, end_time, start_time >= end_time, id";

// Of what never changes.
std::int64_t fingerprint_of(const StoredVehicle& vehicle) {
  const v1::Unit& unit = vehicle.unit;
  return backend::fingerprint_of({view_of(unit.vehicle_id()), view_of(unit.spot_secret()),
                                  view_of(unit.plate()), view_of(vehicle.plate_key),
                                  view_of(unit.vehicle_class()), view_of(unit.account())});
}

StoredVehicle read_vehicle(const Row& row) {
  StoredVehicle vehicle;
  v1::Unit& unit = vehicle.unit;
  row.read(vehicle.id, vehicle.plate_key, vehicle.start_time, vehicle.end_time, vehicle.lost_time,
           vehicle.replaces, vehicle.code, *unit.mutable_vehicle_id(), *unit.mutable_spot_secret(),
           *unit.mutable_plate(), *unit.mutable_vehicle_class(), *unit.mutable_account());
  if (const std::int64_t kept = row.integer(fingerprint_column);
      kept != 0 && kept != fingerprint_of(vehicle))
    throw damage(fmt::format("vehicle {} is not as it was written", vehicle.id));
  unit.set_ended(vehicle.end_time != 0 || vehicle.lost_time != 0);
  return vehicle;
}

template <class... Values>
std::optional<StoredVehicle> vehicle_where(Snapshot db, const std::string& condition,
                                           const Values&... values) {
  return db->query(select_vehicles + condition, values...).first(read_vehicle);
}

// Calls `run` with each message for SQLite, or with one array of them all for PostgreSQL.
template <class Run>
void for_messages(Snapshot db, std::span<const Digest> messages, const Run& run) {
  if (db->dialect() == sql::Dialect::sqlite) {
    for (const Digest& message : messages) run(message);
    return;
  }
  postgres::Array all(postgres::Type::bytes);
  for (const Digest& message : messages) all.add(ByteView(message));
  run(all.encoded());
}

}  // namespace

v1::Vehicle StoredVehicle::shown() const {
  v1::Vehicle out;
  out.set_id(id);
  out.set_plate(unit.plate());
  out.set_account(unit.account());
  out.set_vehicle_class(unit.vehicle_class());
  out.set_start_time(start_time);
  out.set_end_time(end_time);
  out.set_lost_time(lost_time);
  out.set_code(code);
  out.set_waiting(!code.empty());
  return out;
}

std::optional<StoredVehicle> find_vehicle(Snapshot db, std::int64_t id) {
  return vehicle_where(db, "id = ?", id);
}

std::optional<StoredVehicle> find_by_unit(Snapshot db, const Digest& unit) {
  return vehicle_where(db, "unit_digest = ?", unit);
}

std::optional<StoredVehicle> find_by_code(Snapshot db, const Digest& code, const Digest& unit) {
  return vehicle_where(
      db, "code_digest = ? AND (unit_digest = ? OR (unit_digest IS NULL AND end_time = 0))", code,
      unit);
}

std::optional<StoredVehicle> owner_of(Snapshot db, std::string_view plate_key, Seconds time) {
  return vehicle_where(db,
                       "plate_key = ?1 AND start_time <= ?2 AND (end_time = 0 OR end_time > ?2)",
                       plate_key, time);
}

bool is_void(Snapshot db, const StoredVehicle& vehicle) {
  return vehicle_where(db, fmt::format("id = ? AND {}", void_enrolment), vehicle.id).has_value();
}

std::optional<StoredVehicle> last_enrolment(Snapshot db, std::string_view plate_key) {
  return vehicle_where(db,
                       "plate_key = ? ORDER BY end_time = 0 DESC, end_time DESC, start_time >= "
                       "end_time DESC, id DESC",
                       plate_key);
}

std::optional<StoredVehicle> next_enrolment(Snapshot db, const StoredVehicle& earlier) {
  const std::string later = fmt::format(
      "plate_key = ?1 AND ({0}) > (SELECT {0} FROM vehicles WHERE id = ?2)"
      " AND (replaces = ?2 OR NOT {1}) ORDER BY {0}",
      owners_order, void_enrolment);
  return vehicle_where(db, later, earlier.plate_key, earlier.id);
}

std::int64_t last_vehicle_id(Snapshot db) { return db->integer("SELECT max(id) FROM vehicles"); }

v1::ListVehiclesResponse vehicle_page(Snapshot db, std::string_view plate_key,
                                      std::string_view account, Page page) {
  Row rows = db->query(select_vehicles + filter("plate_key", 1, plate_key) + " AND " +
                           filter("account", 2, account) + " AND id > ?3 ORDER BY id LIMIT ?4",
                       plate_key, account_spelling(db, account), page.after, page.size + 1);
  return page_from(rows, page.size, &v1::ListVehiclesResponse::mutable_vehicles,
                   [](const Row& row) { return read_vehicle(row).shown(); });
}

std::int64_t insert_vehicle(Transaction db, const StoredVehicle& vehicle, const Digest& code) {
  const v1::Unit& unit = vehicle.unit;
  return db->integer(
      "INSERT INTO vehicles (id, plate, plate_key, account, class, start_time, replaces, code,"
      " code_digest, public_id, spot_secret, fingerprint) VALUES (" +
          next_id("vehicles") + ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
      unit.plate(), vehicle.plate_key, unit.account(), unit.vehicle_class(), vehicle.start_time,
      vehicle.replaces, vehicle.code, code, view_of(unit.vehicle_id()), view_of(unit.spot_secret()),
      fingerprint_of(vehicle));
}

bool check_vehicles(Snapshot db, std::int64_t after, std::int64_t last) {
  bool has_all = true;
  for (Row row = db->query(select_vehicles + "id > ? AND id <= ?", after, last); row.next();) {
    read_vehicle(row);
    has_all = has_all && row.integer(fingerprint_column) != 0;
  }
  return has_all;
}

std::int64_t take_fingerprints(Transaction db, std::int64_t after) {
  Row rows =
      db->query(select_vehicles + "id > ? AND fingerprint = 0 ORDER BY id LIMIT 1000", after);
  const std::vector<StoredVehicle> vehicles = rows.all(read_vehicle);
  for (const StoredVehicle& each : vehicles)
    db->run("UPDATE vehicles SET fingerprint = ? WHERE id = ?", fingerprint_of(each), each.id);
  return vehicles.empty() ? 0 : vehicles.back().id;
}

std::vector<StoredVehicle> vehicles_with_codes(Snapshot db, std::int64_t after) {
  return db->query(select_vehicles + "id > ? AND code != '' ORDER BY id LIMIT 1000", after)
      .all(read_vehicle);
}

void save_code(Transaction db, std::int64_t vehicle, std::string_view kept) {
  db->run("UPDATE vehicles SET code = ? WHERE id = ?", kept, vehicle);
}

void replace_code(Transaction db, std::int64_t vehicle, std::string_view kept, const Digest& code) {
  db->run("UPDATE vehicles SET code = ?, code_digest = ? WHERE id = ?", kept, code, vehicle);
}

OldCodes old_codes(Snapshot db) {
  return static_cast<OldCodes>(db->integer("SELECT old_codes FROM books"));
}

void set_old_codes(Transaction db, OldCodes old) { db->run("UPDATE books SET old_codes = ?", old); }

void attach_unit(Transaction db, std::int64_t vehicle, const Digest& unit) {
  Row row =
      db->query("UPDATE vehicles SET unit_digest = ?, code = '' WHERE id = ? RETURNING public_id",
                unit, vehicle);
  while (row.next())
    db.for_journal->push_back({JournalEntry::Kind::unit, row.bytes(0), {unit.begin(), unit.end()}});
}

void save_ending(Transaction db, const StoredVehicle& vehicle) {
  db->run("UPDATE vehicles SET end_time = ?, lost_time = ?, code = ? WHERE id = ?",
          vehicle.end_time, vehicle.lost_time, vehicle.code, vehicle.id);
  const Bytes key = bytes_of(vehicle.unit.vehicle_id());
  if (vehicle.end_time != 0)
    db.for_journal->push_back({JournalEntry::Kind::ending, key, {}, vehicle.end_time});
  if (vehicle.lost_time != 0)
    db.for_journal->push_back({JournalEntry::Kind::loss, key, {}, vehicle.lost_time});
}

bool apply_journal_to(Transaction db, std::int64_t vehicle) {
  auto found = find_vehicle(db, vehicle);
  if (!db.journal || !found) return false;
  const ByteView key = view_of(found->unit.vehicle_id());
  bool has_changed = false;
  if (const auto unit = db.journal->find(JournalEntry::Kind::unit, key)) {
    db->run(
        "UPDATE vehicles SET unit_digest = ?1, code = '' WHERE id = ?2 AND unit_digest IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM vehicles WHERE unit_digest = ?1)",
        unit->value, vehicle);
    has_changed = db->changes() != 0;
    if (has_changed) found->code.clear();
  }
  const auto ending = db.journal->find(JournalEntry::Kind::ending, key);
  const auto loss = db.journal->find(JournalEntry::Kind::loss, key);
  const bool has_ended = ending && found->end_time == 0;
  const bool is_lost = loss && (found->lost_time == 0 || found->lost_time > loss->number);
  if (has_ended) {
    found->end_time = ending->number;
    found->code.clear();
  }
  if (is_lost) found->lost_time = loss->number;
  if (has_ended || is_lost) save_ending(db, *found);
  return has_changed || has_ended || is_lost;
}

std::int64_t block_tokens(Transaction db, std::int64_t vehicle, std::uint32_t period,
                          std::span<const Digest> messages) {
  sql::Statement block(
      db.database, db->either("INSERT INTO blocked VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                              "INSERT INTO blocked SELECT ?, unnest(?), ? ON CONFLICT DO NOTHING"));
  for_messages(db, messages, [&](const auto& some) { block.run(period, some, vehicle); });
  return db->integer("SELECT count(*) FROM blocked WHERE vehicle = ? AND period = ?", vehicle,
                     period);
}

std::vector<Digest> blocked_tokens(Snapshot db, std::int64_t vehicle, std::uint32_t period) {
  Row rows = db->query(
      "SELECT message FROM blocked WHERE vehicle = ? AND period = ? AND length(message) = 32",
      vehicle, period);
  return rows.all(first_column<Digest>);
}

std::map<Digest, Seconds> lost_times(Snapshot db, std::uint32_t period,
                                     std::span<const Digest> messages) {
  Row row(db.database, fmt::format("SELECT message, lost_time FROM blocked CROSS JOIN vehicles"
                                   " ON id = vehicle WHERE period = ? AND message = {}",
                                   db->either("?", "ANY(?)")));
  std::map<Digest, Seconds> times;
  for_messages(db, messages, [&](const auto& some) {
    for (row.bind(period, some); row.next();) times[row.get<Digest>(0)] = row.integer(1);
  });
  return times;
}

}  // namespace pairgate::toll::backend
