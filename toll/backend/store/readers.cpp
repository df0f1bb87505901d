#include "toll_store/readers.hpp"

#include <utility>

#include "pairgate/toll/v1/operator.pb.h"
#include "toll_store/queries.hpp"

namespace pairgate::toll::backend {
namespace {

template <class Value>
std::map<std::string, Value> by_name(Row rows) {
  std::map<std::string, Value> values;
  while (rows.next()) values[rows.text(0)] = rows.get<Value>(1);
  return values;
}

std::int64_t run_of(const v1::UploadRequest& upload) {
  return static_cast<std::int64_t>(upload.run().id());
}

}  // namespace

void add_reader(Transaction db, std::string_view name) {
  db->run("INSERT INTO readers (id, name) VALUES (" + next_id("readers") +
              ", ?) ON CONFLICT DO NOTHING",
          name);
}

std::optional<std::int64_t> find_reader(Snapshot db, std::string_view name) {
  return db->query("SELECT id FROM readers WHERE name = ?", name).first(first_column<std::int64_t>);
}

StoredReader reader_of(Transaction db, const v1::UploadRequest& upload) {
  add_reader(db, upload.reader());
  Row row = db->query(
      "SELECT id, quarantine, recent, (SELECT sequence FROM queues WHERE reader = id"
      " AND queue = ?), missing, records, discarded FROM readers WHERE name = ?",
      view_of(upload.queue_id()), upload.reader());
  row.next();
  StoredReader reader;
  row.read(reader.id, reader.quarantine, reader.recent, reader.sequence, reader.missing,
           reader.records, reader.discarded);
  if (!upload.has_run() && !upload.has_keeping()) return reader;
  if (upload.has_run()) reader.others_sequence = std::exchange(reader.sequence, 0);
  Row runs = db->query(
      "SELECT (SELECT sequence FROM runs WHERE reader = ?1 AND run = ?2),"
      " (SELECT max(sequence) FROM runs WHERE reader = ?1 AND run != ?2 AND queue = ?3)",
      reader.id, run_of(upload), view_of(upload.queue_id()));
  runs.next();
  if (upload.has_run()) reader.sequence = runs.integer(0);
  reader.others_sequence = std::max(reader.others_sequence, runs.integer(1));
  return reader;
}

void save_reader(Transaction db, const StoredReader& reader, const v1::UploadRequest& upload,
                 Seconds now) {
  db->run(
      "UPDATE readers SET last_time = ?, clock_offset = ?, backlog = ?, records = ?, missing = ?,"
      " discarded = ?, quarantine = ?, recent = ? WHERE id = ?",
      now, upload.clock_time() - now, stored(upload.backlog()), reader.records,
      std::min(reader.missing, std::int64_t{1} << 61), reader.discarded, reader.quarantine,
      reader.recent, reader.id);
  if (upload.has_run() && !upload.records().empty()) {
    db->run(
        "INSERT INTO runs VALUES (?1, ?2, ?3, ?4) ON CONFLICT (reader, run) DO UPDATE"
        " SET queue = ?3, sequence = ?4",
        reader.id, run_of(upload), view_of(upload.queue_id()), reader.sequence);
  }
  db->run(
      "INSERT INTO queues VALUES (?1, ?2, ?3, ?4) ON CONFLICT (reader, queue) DO UPDATE"
      " SET sequence = CASE WHEN queues.sequence > ?3 THEN queues.sequence ELSE ?3 END, junk = ?4",
      reader.id, view_of(upload.queue_id()), upload.has_run() ? 0 : reader.sequence,
      std::min(stored(upload.junk()), std::int64_t{1} << 48));
}

void end_quarantine(Transaction db, std::int64_t reader) {
  db->run("UPDATE readers SET quarantine = '' WHERE id = ?", reader);
}

std::vector<std::int64_t> readers_at_work(Snapshot db, Seconds since) {
  Row rows = db->query(
      "SELECT id FROM readers WHERE name IN (SELECT name FROM callers)"
      " OR (admission = 0 AND last_time >= ?)",
      since);
  return rows.all(first_column<std::int64_t>);
}

StoredAdmission admission_in_books(Snapshot db, std::string_view reader) {
  Row row = db->query(
      "SELECT admission, admission_epoch,"
      " (SELECT digest FROM callers WHERE callers.name = ?1 AND role = ?2)"
      " FROM readers WHERE name = ?1",
      reader, v1::ROLE_READER);
  StoredAdmission admission;
  if (row.next()) row.read(admission.serial, admission.epoch, admission.digest);
  return admission;
}

void save_admission(Transaction db, std::string_view reader, const StoredAdmission& admission) {
  db->run("UPDATE readers SET admission = ?, admission_epoch = ? WHERE name = ?", admission.serial,
          admission.epoch, reader);
}

void hold_passage(Transaction db, std::string_view plate_key, std::uint32_t period,
                  std::string_view reader, const v1::Record& record) {
  db->run("INSERT INTO held_passages VALUES (" + next_id("held_passages") + ", ?, ?, ?, ?)",
          plate_key, period, reader, view_of(record.SerializeAsString()));
}

std::vector<HeldPassage> held_passages(Snapshot db, std::string_view plate_key, Page page) {
  Row rows = db->query(
      "SELECT id, reader, record FROM held_passages WHERE plate = ? AND id > ? ORDER BY id LIMIT ?",
      plate_key, page.after, page.size);
  return rows.all([](const Row& row) {
    HeldPassage held{row.integer(0), row.text(1)};
    if (!held.record.ParseFromString(row.text(2)))
      throw sql::Error(sql::Error::Kind::corrupt, "a held passage is malformed");
    return held;
  });
}

// Its id may be another's by now.
bool release_passage(Transaction db, const HeldPassage& passage) {
  db->run("DELETE FROM held_passages WHERE id = ? AND record = ?", passage.id,
          view_of(passage.record.SerializeAsString()));
  return db->changes() != 0;
}

bool has_unit(Snapshot db, std::int64_t vehicle) {
  return db->query("SELECT 1 FROM vehicles WHERE id = ? AND unit_digest IS NOT NULL", vehicle)
      .next();
}

std::int64_t count_quarantined(Snapshot db) {
  return db->integer("SELECT count(*) FROM readers WHERE quarantine != ''");
}

std::map<std::string, std::string> quarantines(Snapshot db, int most) {
  return by_name<std::string>(db->query(
      "SELECT name, quarantine FROM readers WHERE quarantine != '' ORDER BY name LIMIT ?", most));
}

std::map<std::string, Seconds> slow_clocks(Snapshot db, Seconds behind, Seconds since, int most) {
  return by_name<Seconds>(
      db->query("SELECT name, -clock_offset FROM readers WHERE quarantine = ''"
                " AND -clock_offset > ? AND last_time > ? ORDER BY name LIMIT ?",
                behind, since, most));
}

Voids::Voids(Snapshot db) {
  Row rows = db->query("SELECT reader, start_time, end_time FROM voids");
  while (rows.next()) ranges_.emplace(rows.integer(0), std::pair(rows.integer(1), rows.integer(2)));
}

void Voids::add(Transaction db, std::int64_t reader, Seconds start, Seconds end) {
  db->run("INSERT INTO voids VALUES (?, ?, ?) ON CONFLICT DO NOTHING", reader, start, end);
}

bool Voids::covers(std::int64_t reader, Seconds time) const {
  const auto [first, last] = ranges_.equal_range(reader);
  return std::any_of(first, last, [&](const auto& range) {
    return time >= range.second.first && time < range.second.second;
  });
}

void Voids::remove_from(std::vector<Sighting>& sightings) const {
  std::erase_if(sightings, [&](const Sighting& each) { return covers(each.reader, each.time); });
}

}  // namespace pairgate::toll::backend
