#include "reader/queue.hpp"

#include <set>

#include "sqlite/durable.hpp"

namespace pairgate::toll::reader {
namespace {

namespace fs = std::filesystem;
using sql::Statement;
using sql::Transaction;

constexpr std::int32_t application_id = 0x50475452;  // "PGTR"
constexpr std::array migrations{R"(
CREATE TABLE reader (queue_id BLOB NOT NULL, junk INTEGER NOT NULL) STRICT;
INSERT INTO reader VALUES (randomblob(16), 0);
CREATE TABLE schedule (encoding BLOB NOT NULL) STRICT;
INSERT INTO schedule VALUES (x'');
CREATE TABLE records (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  sends_plate INTEGER NOT NULL,
  plate_key TEXT NOT NULL,
  plate BLOB NOT NULL,
  record BLOB NOT NULL
) STRICT;
CREATE INDEX records_by_key ON records (plate_key);
)"};

// Half of what gRPC takes in one message.
constexpr std::size_t max_request_bytes = 2 << 20;
// Plates share a key if they expire within this share of their life, so that there are few keys.
constexpr Seconds keys_in_a_life = 64;

sql::Database open_queue(const fs::path& file) {
  try {
    return sql::open_database(file, {application_id, migrations});
  } catch (const std::exception& error) {
    throw std::invalid_argument("cannot use " + quoted(file) + ": " + error.what());
  }
}

FileLock lock_folder(const fs::path& folder) try {
  make_private_folder(folder);
  if (std::optional<FileLock> lock = FileLock::try_folder(folder)) return std::move(*lock);
  throw std::invalid_argument("another reader is using " + quoted(folder));
} catch (const std::system_error& error) {
  throw std::invalid_argument("cannot use the folder " + quoted(folder) + ": " +
                              error.code().message());
}

}  // namespace

Queue::Queue(const fs::path& folder)
    : lock_(lock_folder(folder)),
      database_(open_queue(folder / "queue.db")),
      keys_(folder / "plate-keys") {
  if (Statement row(database_, "SELECT queue_id, junk FROM reader"); row.next()) {
    id_ = row.text(0);
    earlier_junk_ = row.integer(1);
  }
  size_ = database_.integer("SELECT count(*) FROM records");
  // What a crash kept from being forgotten.
  for (const std::string& key : keys_.expiring_by(INT64_MAX)) destroy_if_unused(key);
  sql::try_empty_log(database_);
}

std::string Queue::schedule() {
  const std::lock_guard lock(mutex_);
  Statement row(database_, "SELECT encoding FROM schedule");
  return row.next() ? row.text(0) : "";
}

void Queue::save_schedule(std::string_view encoding) {
  const std::lock_guard lock(mutex_);
  database_.run("UPDATE schedule SET encoding = ?", view_of(encoding));
}

void Queue::append(std::span<const Entry> entries) {
  if (entries.empty()) return;
  const std::lock_guard lock(mutex_);
  Transaction transaction(database_, Transaction::Kind::write);
  Statement insert(database_, "INSERT INTO records VALUES (NULL, ?, ?, ?, ?)");
  for (const Entry& entry : entries) {
    PlateKeys::Sealed plate;
    if (!entry.plate.empty()) {
      const Seconds expiry = entry.record.time() + entry.plate_life;
      const Seconds slack = entry.plate_life / keys_in_a_life;
      plate = keys_.seal(entry.plate, expiry - slack, expiry);
    }
    insert.run(entry.sends_plate ? 1 : 0, plate.key, plate.bytes,
               view_of(entry.record.SerializeAsString()));
  }
  transaction.commit();
  size_ += entries.size();
}

void Queue::expire(Seconds now) {
  const std::lock_guard lock(mutex_);
  // The key goes first, as that needs no room on the disk.
  for (const std::string& key : keys_.expiring_by(now)) {
    keys_.destroy(key);
    database_.run("UPDATE records SET plate_key = '', plate = x'' WHERE plate_key = ?", key);
  }
}

// False if nothing of the row is worth sending.
bool Queue::restore(const Statement& row, v1::Record& record) const {
  const ByteView encoding = row.view(4);
  if (!record.ParseFromArray(encoding.data(), static_cast<int>(encoding.size()))) return false;
  record.set_sequence(row.integer(0));
  if (row.integer(1) == 0) return true;
  if (const auto plate = keys_.open({row.text(2), row.bytes(3)})) {
    record.set_plate(*plate);
    return true;
  }
  record.set_kind(v1::RECORD_KIND_BROADCASTS);
  record.clear_seen_class();
  record.clear_suspicion();
  return !record.broadcasts().empty();
}

v1::UploadRequest Queue::front(std::size_t most_items, std::uint64_t junk) {
  const std::lock_guard lock(mutex_);
  v1::UploadRequest request;
  request.set_queue_id(id_);
  request.set_junk(earlier_junk_ + junk);

  std::vector<std::int64_t> empty;
  std::size_t broadcasts = 0;
  std::size_t bytes = 0;
  for (Statement row(database_, "SELECT * FROM records ORDER BY sequence");
       request.records_size() < static_cast<int>(most_items) && row.next();) {
    v1::Record record;
    if (!restore(row, record)) {
      empty.push_back(row.integer(0));
      continue;
    }
    broadcasts += record.broadcasts_size();
    bytes += record.ByteSizeLong();
    if (request.records_size() > 0 && (broadcasts > most_items || bytes > max_request_bytes)) break;
    *request.add_records() = std::move(record);
  }

  try {
    Transaction transaction(database_, Transaction::Kind::write);
    database_.run("UPDATE reader SET junk = ?1 WHERE junk <> ?1", request.junk());
    for (const std::int64_t sequence : empty)
      database_.run("DELETE FROM records WHERE sequence = ?", sequence);
    transaction.commit();
    size_ -= empty.size();
  } catch (const sql::Error& error) {
    // Uploading is what makes room.
    if (error.kind() != sql::Error::Kind::full) throw;
  }
  request.set_backlog(size_ - request.records_size());
  return request;
}

// The plate stays under its key, and so keeps its expiry.
bool Queue::identify(const v1::Record& passage) {
  if (passage.kind() != v1::RECORD_KIND_PASSAGE) return false;
  v1::Record record = passage;
  record.set_kind(v1::RECORD_KIND_IDENTIFICATION);
  record.clear_sequence();
  record.clear_plate();
  record.clear_suspicion();
  database_.run(
      "INSERT INTO records SELECT NULL, 1, plate_key, plate, ? FROM records"
      " WHERE sequence = ? AND plate_key <> ''",
      view_of(record.SerializeAsString()), passage.sequence());
  return database_.changes() > 0;
}

void Queue::acknowledge(const v1::UploadRequest& request, const v1::UploadResponse& response) {
  if (request.records().empty()) return;
  const std::uint64_t last = request.records().rbegin()->sequence();
  const std::lock_guard lock(mutex_);
  Transaction transaction(database_, Transaction::Kind::write);
  std::uint64_t size = size_;
  for (int i = 0; i < response.results_size(); ++i) {
    if (response.results(i).wants_plate() && identify(request.records(i))) ++size;
  }
  std::set<std::string> keys;
  Statement removed(database_, "DELETE FROM records WHERE sequence <= ? RETURNING plate_key");
  for (removed.bind(last); removed.next(); --size) keys.insert(removed.text(0));
  transaction.commit();
  size_ = size;

  keys.erase("");
  if (keys.empty()) return;
  keys_.retire();
  bool are_all_gone = true;
  for (const std::string& key : keys) are_all_gone = destroy_if_unused(key) && are_all_gone;
  // The log still has the plates that were removed, and a key that lives on would open them.
  if (!are_all_gone) sql::try_empty_log(database_);
}

bool Queue::destroy_if_unused(const std::string& key) {
  if (database_.integer("SELECT EXISTS (SELECT * FROM records WHERE plate_key = ?)", key) != 0)
    return false;
  keys_.destroy(key);
  return true;
}

}  // namespace pairgate::toll::reader
