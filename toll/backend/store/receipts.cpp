#include "toll_store/receipts.hpp"

#include "progress/position.hpp"
#include "toll_store/journal.hpp"
#include "toll_store/queries.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

std::vector<StoredVehicle> vehicles_numbered(Snapshot db, const std::vector<std::int64_t>& ids) {
  std::vector<StoredVehicle> all;
  for (const std::int64_t id : ids) {
    if (auto vehicle = find_vehicle(db, id)) all.push_back(std::move(*vehicle));
  }
  return all;
}

}  // namespace

Bytes identity_of(Snapshot db) { return progress::position_of(db.database).id; }

Attachment attachment_of(Snapshot db, const StoredVehicle& vehicle) {
  Row row = db->query(
      "SELECT unit_digest, time, code_digest FROM vehicles"
      " LEFT JOIN attachments ON vehicle = id WHERE id = ?",
      vehicle.id);
  if (!row.next()) return {};
  Attachment found{.time = row.is_null(1) ? 0 : row.integer(1), .code = row.get<Digest>(2)};
  if (!row.is_null(0)) found.unit = row.get<Digest>(0);
  return found;
}

Seconds attachment_time(Transaction db, const StoredVehicle& vehicle) {
  const Seconds time = attachment_of(db, vehicle).time;
  if (time != 0 || !db.journal) return time;
  const auto kept = db.journal->find(JournalEntry::Kind::unit, view_of(vehicle.unit.vehicle_id()));
  return kept ? kept->number : 0;
}

void attach_unit_at(Transaction db, std::int64_t vehicle, const Digest& unit, Seconds time) {
  attach_unit(db, vehicle, unit);
  db.for_journal->back().number = time;
  db->run("INSERT INTO attachments VALUES (?1, ?2) ON CONFLICT (vehicle) DO UPDATE SET time = ?2",
          vehicle, time);
}

bool has_code(Snapshot db, const Digest& code) {
  return db->query("SELECT 1 FROM vehicles WHERE code_digest = ?", code).next();
}

std::optional<StoredVehicle> find_by_public_id(Snapshot db, ByteView start) {
  Bytes last(start.begin(), start.end());
  last.resize(start.size() + sizeof(Digest), 0xff);
  const auto id =
      db->query("SELECT id FROM vehicles WHERE public_id >= ? AND public_id <= ? ORDER BY +id DESC",
                start, last)
          .first(first_column<std::int64_t>);
  return id ? find_vehicle(db, *id) : std::nullopt;
}

std::vector<StoredVehicle> enrolments_of(Snapshot db, std::string_view plate_key) {
  return vehicles_numbered(
      db, db->query("SELECT id FROM vehicles WHERE plate_key = ? ORDER BY id", plate_key)
              .all(first_column<std::int64_t>));
}

void save_ending_unjournalled(Transaction db, const StoredVehicle& vehicle) {
  const std::size_t before = db.for_journal->size();
  save_ending(db, vehicle);
  db.for_journal->resize(before);
}

std::optional<StoredCase> false_return_case(Snapshot db, const StoredVehicle& vehicle,
                                            std::uint32_t period) {
  const auto id = db->query(
                        "SELECT id FROM cases WHERE plate = ? AND kind = ? AND +period = ?"
                        " AND vehicle = ? ORDER BY +id DESC",
                        vehicle.plate_key, v1::CASE_KIND_FALSE_RETURN, period, vehicle.id)
                      .first(first_column<std::int64_t>);
  return id ? find_case(db, *id) : std::nullopt;
}

bool add_stray(Transaction db, const Digest& unit, const Stray& stray) {
  db->run("INSERT INTO strays VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", unit, stray.request_id,
          stray.period, stray.count);
  return db->changes() != 0;
}

std::vector<Stray> take_strays(Transaction db, const Digest& unit) {
  std::vector<Stray> all =
      db->query("SELECT request_id, period, count FROM strays WHERE unit = ? ORDER BY request_id",
                unit)
          .all([](const Row& row) {
            return Stray{row.bytes(0), row.get<std::uint32_t>(1), row.integer(2)};
          });
  db->run("DELETE FROM strays WHERE unit = ?", unit);
  return all;
}

std::vector<std::uint32_t> uncompared_periods(Snapshot db) {
  const std::int64_t epoch = stored(epoch_of(db));
  if (epoch == 0) return {};
  Row rows = db->query(
      "SELECT period FROM classes UNION SELECT 0 EXCEPT SELECT period FROM closed"
      " EXCEPT SELECT period FROM compared WHERE epoch = ? ORDER BY 1",
      epoch);
  return rows.all(first_column<std::uint32_t>);
}

void mark_compared(Transaction db, std::uint32_t period) {
  db->run("INSERT INTO compared VALUES (?1, ?2, 0) ON CONFLICT (period) DO UPDATE SET epoch = ?2",
          period, stored(epoch_of(db)));
}

void mark_uncompared(Transaction db, std::uint32_t period) {
  db->run("DELETE FROM compared WHERE period = ?", period);
}

std::size_t shown_schedule_size(Snapshot db) {
  return db->integer("SELECT coalesce(max(entries), 0) FROM compared WHERE period = 0");
}

void set_shown_schedule_size(Transaction db, std::size_t size) {
  mark_compared(db, 0);
  db->run("UPDATE compared SET entries = ? WHERE period = 0", stored(size));
}

}  // namespace pairgate::toll::backend
