#include "reader/queue.hpp"

#include <fmt/format.h>

#include "base/packing.hpp"
#include "base/state_folder.hpp"
#include "openssl/random.hpp"
#include "reader/kept.hpp"
#include "reader/queue_file.hpp"
#include "sqlite/durable.hpp"

namespace pairgate::toll::reader {
namespace {

namespace fs = std::filesystem;
using sql::Statement;
using sql::Transaction;

// Half of what gRPC takes in one message.
constexpr std::size_t max_request_bytes = 2 << 20;
// Plates share a key if they expire within this share of their life, so that there are few keys.
constexpr Seconds keys_in_a_life = 64;
// A key that has this much more than its life left was made before the clock was set back.
constexpr Seconds least_step_back = 5 * minute;

FileLock lock_folder(const fs::path& folder, const fs::path& keys) try {
  make_private_folders(folder);
  const fs::path within =
      fs::weakly_canonical(fs::absolute(keys)).lexically_relative(fs::canonical(folder));
  if (!within.empty() && *within.begin() != "..") {
    throw std::invalid_argument("the plates' keys, in " + quoted(keys) +
                                ", would lie beside the plates: give --state a folder outside " +
                                quoted(folder));
  }
  if (std::optional<FileLock> lock = FileLock::try_folder(folder)) return std::move(*lock);
  throw std::invalid_argument("another reader is using " + quoted(folder));
} catch (const std::system_error& error) {
  throw std::invalid_argument("cannot use the folder " + quoted(folder) + ": " +
                              error.code().message());
}

}  // namespace

// The action must leave the queue as it was if it throws.
template <class Action>
auto Queue::mending(const Action& action) {
  const std::lock_guard lock(mutex_);
  for (bool is_salvaged = false;;) {
    try {
      if (!database_) open();
      return action(*database_);
    } catch (const sql::Error& error) {
      if (error.kind() == sql::Error::Kind::corrupt && !std::exchange(is_salvaged, true)) {
        salvage(error.what());
      } else if (error.kind() != sql::Error::Kind::full || !database_ ||
                 !forget_oldest_kept(*database_)) {
        throw;
      }
    }
  }
}

Queue::Queue(const fs::path& folder, QueueOptions options)
    : folder_(folder),
      options_(std::move(options)),
      lock_(lock_folder(folder, options_.keys)),
      keys_(options_.keys, options_.clock, options_.note) {
  std::int64_t lost = 0;
  try {
    mending([&](sql::Database& db) {
      lost = 0;
      for (Statement row(db,
                         "SELECT plate_key, count(*) FROM records WHERE plate_key <> ''"
                         " GROUP BY plate_key");
           row.next();) {
        if (!keys_.has(row.text(0))) lost += row.integer(1);
      }
    });
  } catch (const std::exception& error) {
    throw std::invalid_argument("cannot use " + quoted(folder / "queue.db") + ": " + error.what());
  }
  if (lost == 0) return;
  options_.note(fmt::format(
      "{} waiting records go without their plates, whose keys are not in {}: they have expired, or "
      "this folder was moved or copied without its state folder",
      lost, quoted(keys_.folder())));
}

void Queue::open() try {
  sql::Database& db = database_.emplace(open_queue_file(folder_ / "queue.db"));
  if (Statement row(db, "SELECT queue_id, junk FROM reader"); row.next()) {
    id_ = row.text(0);
    if (!earlier_junk_) earlier_junk_ = row.integer(1);
  }
  size_ = db.integer("SELECT count(*) FROM records");
  adopt_old_keys();
  start_run();
  destroy_unused_keys();  // what a crash kept from being forgotten
  sql::try_empty_log(db);
} catch (...) {
  database_.reset();
  throw;
}

void Queue::salvage(const std::string& cause) {
  database_.reset();
  const fs::path file = folder_ / "queue.db";
  const std::int64_t saved = salvage_queue_file(file);
  keys_.retire();
  options_.note(fmt::format(
      "{} was damaged ({}), and is made anew from what could be read, with {} waiting records; "
      "check the disk",
      quoted(file), cause, saved));
}

// The first release kept them beside the plates.
void Queue::adopt_old_keys() {
  const fs::path old = folder_ / "plate-keys";
  if (!fs::is_directory(old)) return;
  for (const fs::path& file : fs::directory_iterator(old)) {
    const std::string old_name = file.filename();
    if (database_->query("SELECT 1 FROM records WHERE plate_key = ?", old_name).next()) {
      const std::string name = keys_.adopt(file);
      Transaction transaction(*database_, Transaction::Kind::write);
      database_->run("UPDATE records SET plate_key = ? WHERE plate_key = ?", name, old_name);
      // No plate can have a longer life than a period and its upload allowance.
      database_->run("INSERT INTO plate_keys VALUES (?, ?, ?)", name, PlateKeys::expiry_of(name),
                     426 * day);
      transaction.commit();
    }
    shred_key(file);
  }
  std::error_code if_not_empty;
  fs::remove(old, if_not_empty);
}

// No copy of the folder can have this id, so none can have its records taken for repeats of ours.
void Queue::start_run() {
  const std::int64_t last = database_->integer(
      "SELECT max(number) FROM (SELECT seq AS number FROM sqlite_sequence"
      " UNION ALL SELECT max(sequence) FROM kept UNION ALL SELECT max(first_sequence) - 1 FROM runs"
      " UNION ALL SELECT others_sequence FROM server)");
  std::array<std::uint8_t, 8> random{};
  openssl::fill_random(random);
  run_.set_id(number_in(random) | 1);
  run_.set_first_sequence(last + 1);
}

// With its first record, so that a reader on a full disk can start, and upload.
void Queue::save_run() {
  sql::Database& db = *database_;
  const auto id = static_cast<std::int64_t>(run_.id());
  const std::uint64_t first = run_.first_sequence();
  if (db.query("SELECT 1 FROM runs WHERE first_sequence = ? AND id = ?", first, id).next()) return;
  db.run("DELETE FROM sqlite_sequence");
  db.run("INSERT INTO sqlite_sequence VALUES ('records', ?)", first - 1);
  db.run("INSERT OR REPLACE INTO runs VALUES (?, ?)", first, id);
  db.run(
      "DELETE FROM runs WHERE first_sequence < (SELECT max(first_sequence) FROM runs"
      " WHERE first_sequence <= coalesce((SELECT min(sequence) FROM kept),"
      " (SELECT min(sequence) FROM records), ?))",
      first);
}

void Queue::begin_run() {
  mending([&](sql::Database& /*db*/) { start_run(); });
}

std::string Queue::schedule() {
  return mending([](sql::Database& db) {
    return db.query("SELECT encoding FROM schedule")
        .first(sql::first_column<std::string>)
        .value_or("");
  });
}

void Queue::save_schedule(std::string_view encoding) {
  mending(
      [&](sql::Database& db) { db.run("UPDATE schedule SET encoding = ?", view_of(encoding)); });
}

std::string Queue::admission() {
  return mending([](sql::Database& db) {
    return db.query("SELECT admission FROM server")
        .first(sql::first_column<std::string>)
        .value_or("");
  });
}

void Queue::append(std::span<const Entry> entries) {
  if (entries.empty()) return;
  mending([&](sql::Database& db) {
    Transaction transaction(db, Transaction::Kind::write);
    save_run();
    Statement insert(db, "INSERT INTO records VALUES (NULL, ?, ?, ?, ?)");
    std::string listed;
    for (const Entry& entry : entries) {
      PlateKeys::Sealed plate;
      if (!entry.plate.empty()) {
        const Seconds expiry = entry.record.time() + entry.plate_life;
        const Seconds slack = entry.plate_life / keys_in_a_life;
        plate = keys_.seal(entry.plate, expiry - slack, expiry);
        if (std::exchange(listed, plate.key) != plate.key) {
          db.run("INSERT OR IGNORE INTO plate_keys VALUES (?, ?, ?)", plate.key,
                 PlateKeys::expiry_of(plate.key), entry.plate_life);
        }
      }
      insert.run(entry.sends_plate ? 1 : 0, plate.key, plate.bytes,
                 view_of(entry.record.SerializeAsString()));
    }
    transaction.commit();
    size_ += entries.size();
  });
}

void Queue::expire(Seconds passed, bool is_now) {
  mending([&](sql::Database& db) {
    if (!swept_ || std::abs(passed - *swept_) >= minute) {
      swept_ = passed;
      keys_.sweep(passed);
    }
    // The key goes first, as that needs no room on the disk.
    for (const std::string& key : db.query("SELECT name FROM plate_keys WHERE expiry <= ?", passed)
                                      .all(sql::first_column<std::string>)) {
      keys_.destroy(key);
      db.run("UPDATE records SET plate_key = '', plate = x'' WHERE plate_key = ?", key);
      db.run("DELETE FROM plate_keys WHERE name = ?", key);
    }
    const std::string too_late = " WHERE expiry > ?1 + life + " + std::to_string(least_step_back);
    if (is_now && db.query("SELECT 1 FROM plate_keys" + too_late, passed).next())
      db.run("UPDATE plate_keys SET expiry = ?1 + life" + too_late, passed);
  });
}

// Returns the first number of the next run.
std::int64_t Queue::describe_run(std::int64_t sequence, v1::UploadRequest& request) {
  Statement row = database_->query(
      "SELECT first_sequence, id, (SELECT min(first_sequence) FROM runs WHERE first_sequence > ?1)"
      " FROM runs WHERE first_sequence <= ?1 ORDER BY first_sequence DESC LIMIT 1",
      sequence);
  if (!row.next()) throw sql::Error(sql::Error::Kind::corrupt, "a record belongs to no run");
  if (row.integer(1) != 0) {
    request.mutable_run()->set_first_sequence(row.integer(0));
    request.mutable_run()->set_id(row.integer(1));
  }
  return row.is_null(2) ? INT64_MAX : row.integer(2);
}

// A passage whose plate is gone accuses nobody.
void Queue::restore(const Statement& row, v1::Record& record) {
  if (const auto plate = keys_.open({row.text(3), row.bytes(4)})) {
    record.set_plate(*plate);
  } else if (record.kind() == v1::RECORD_KIND_PASSAGE) {
    record.set_kind(v1::RECORD_KIND_BROADCASTS);
    record.clear_seen_class();
    record.clear_suspicion();
  }
}

v1::UploadRequest Queue::front(std::size_t most_items, std::uint64_t junk) {
  return mending([&](sql::Database& db) {
    v1::UploadRequest request;
    request.set_queue_id(id_);
    request.set_junk(earlier_junk_.value_or(0) + junk);
    v1::Keeping& keeping = *request.mutable_keeping();
    keeping.set_epoch(db.integer("SELECT epoch FROM server"));
    const std::int64_t taken = db.integer(
        "SELECT max(sequence) FROM kept WHERE sequence <= (SELECT acknowledged FROM server)");
    const std::int64_t last_kept = db.integer("SELECT max(sequence) FROM kept");
    const bool owes = last_kept > taken;
    keeping.set_acknowledged(taken);

    Statement row =
        owes ? db.query("SELECT sequence, record, 0 FROM kept WHERE sequence > ? ORDER BY 1", taken)
             : db.query(
                   "SELECT sequence, record, sends_plate, plate_key, plate FROM records"
                   " ORDER BY 1");
    std::int64_t next_run = 0;
    std::int64_t last = taken;
    std::size_t broadcasts = 0;
    std::size_t bytes = 0;
    while (request.records_size() < static_cast<int>(most_items) && row.next()) {
      if (next_run == 0) next_run = describe_run(row.integer(0), request);
      if (row.integer(0) >= next_run) break;
      v1::Record record;
      // The server refuses one that has only a number, and it is then dropped.
      if (!record.ParseFromString(row.text(1))) record.Clear();
      record.set_sequence(row.integer(0));
      if (row.integer(2) != 0) restore(row, record);
      broadcasts += record.broadcasts_size();
      bytes += record.ByteSizeLong();
      if (request.records_size() > 0 && (broadcasts > most_items || bytes > max_request_bytes))
        break;
      last = row.integer(0);
      *request.add_records() = std::move(record);
    }
    if (request.records().empty()) *request.mutable_run() = run_;
    keeping.set_again(owes && !request.records().empty());
    keeping.set_has_more(owes && last < last_kept);
    request.set_backlog(size_ - (owes ? 0 : request.records_size()));
    return request;
  });
}

// The plate stays under its key, and so keeps its expiry.
bool Queue::identify(const v1::Record& passage) {
  if (passage.kind() != v1::RECORD_KIND_PASSAGE) return false;
  const auto key =
      database_->query("SELECT plate_key FROM records WHERE sequence = ?", passage.sequence())
          .first(sql::first_column<std::string>);
  if (!key || key->empty() || !keys_.has(*key)) return false;
  save_run();
  v1::Record record = passage;
  record.set_kind(v1::RECORD_KIND_IDENTIFICATION);
  record.clear_sequence();
  record.clear_plate();
  record.clear_suspicion();
  database_->run(
      "INSERT INTO records SELECT NULL, 1, plate_key, plate, ? FROM records WHERE sequence = ?",
      view_of(record.SerializeAsString()), passage.sequence());
  return true;
}

void Queue::note_server(const v1::UploadRequest& request, const v1::UploadResponse& response) {
  sql::Database& db = *database_;
  // Under another name, the server would count them all a second time.
  if (db.query("SELECT 1 FROM server WHERE name NOT IN (?, '')", request.reader()).next())
    db.run("DELETE FROM kept");
  db.run("UPDATE server SET name = ?1 WHERE name <> ?1", request.reader());
  db.run("UPDATE reader SET junk = ?1 WHERE junk <> ?1", request.junk());
  if (response.has_admission()) {
    db.run("UPDATE server SET admission = ?1 WHERE admission <> ?1",
           view_of(response.admission().SerializeAsString()));
  }
  if (response.send_again()) {
    db.run("UPDATE server SET epoch = ?, acknowledged = 0",
           static_cast<std::int64_t>(response.epoch()));
  }
  if (request.run().id() != run_.id() || response.others_sequence() < run_.first_sequence()) return;
  db.run("UPDATE server SET others_sequence = ?1 WHERE others_sequence < ?1",
         std::min(response.others_sequence(), std::uint64_t{1} << 60));
  if (std::exchange(has_met_a_copy_, true)) return;
  options_.note(quoted(folder_) +
                " is an old copy, or another reader runs on a copy of it. Nothing is lost or "
                "counted twice; give each reader a name and a folder of its own");
}

// Returns how many of those that waited.
std::uint64_t Queue::remove_sent(const v1::UploadRequest& request) {
  if (request.records().empty() || request.keeping().again()) return 0;
  database_->run("DELETE FROM records WHERE sequence <= ?", request.records().rbegin()->sequence());
  return database_->changes();
}

void Queue::acknowledge(const Schedule& schedule, const v1::UploadRequest& request,
                        const v1::UploadResponse& response) {
  mending([&](sql::Database& db) {
    Transaction transaction(db, Transaction::Kind::write);
    note_server(request, response);
    if (response.send_again()) return transaction.commit();
    std::uint64_t size = size_;
    for (int i = 0; i < response.results_size(); ++i) {
      if (response.results(i).wants_plate() && identify(request.records(i))) ++size;
    }
    const std::uint64_t removed = remove_sent(request);
    // A salvage may have given the queue a new id meanwhile.
    if (!request.records().empty() && request.queue_id() == id_) {
      keep(db, schedule, request, response);
      db.run("UPDATE server SET acknowledged = ?", request.records().rbegin()->sequence());
    }
    forget_kept(db, response.time());
    limit_kept(db, options_.most_bytes);
    transaction.commit();
    size_ = size - removed;
  });
  if (!request.records().empty()) mending([&](sql::Database& /*db*/) { destroy_unused_keys(); });
}

void Queue::drop(const v1::UploadRequest& request) {
  mending([&](sql::Database& db) {
    for (const v1::Record& record : request.records())
      db.run("DELETE FROM kept WHERE sequence = ?", record.sequence());
    size_ -= remove_sent(request);
    destroy_unused_keys();
  });
}

void Queue::destroy_unused_keys() {
  sql::Database& db = *database_;
  keys_.retire();
  const std::string unused =
      " FROM plate_keys WHERE NOT EXISTS (SELECT 1 FROM records WHERE plate_key = name)";
  const auto names = db.query("SELECT name" + unused).all(sql::first_column<std::string>);
  for (const std::string& name : names) keys_.destroy(name);
  if (!names.empty()) db.run("DELETE" + unused);
  // The log still has the plates that were removed, and a key that lives on would open them.
  if (db.query("SELECT 1 FROM plate_keys").next()) sql::try_empty_log(db);
}

}  // namespace pairgate::toll::reader
