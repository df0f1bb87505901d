#include "toll_store/readers.hpp"

#include "toll_store/queries.hpp"

namespace pairgate::toll::backend {
namespace {

template <class Value>
std::map<std::string, Value> by_name(Row rows) {
  std::map<std::string, Value> values;
  while (rows.next()) values[rows.text(0)] = rows.get<Value>(1);
  return values;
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
  db->run(
      "INSERT INTO queues VALUES (?1, ?2, ?3, ?4) ON CONFLICT (reader, queue) DO UPDATE"
      " SET sequence = ?3, junk = ?4",
      reader.id, view_of(upload.queue_id()), reader.sequence,
      std::min(stored(upload.junk()), std::int64_t{1} << 48));
}

void end_quarantine(Transaction db, std::int64_t reader) {
  db->run("UPDATE readers SET quarantine = '' WHERE id = ?", reader);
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
