#include "reader/queue.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/state_folder.hpp"
#include "reader/kept.hpp"
#include "reader/plates.hpp"
#include "reader/queue_file.hpp"
#include "reader/runs.hpp"
#include "sqlite/sqlite.hpp"

namespace pairgate::toll::reader {
namespace {

namespace fs = std::filesystem;
using sql::Statement;
using sql::Transaction;

// Half of what gRPC takes in one message.
constexpr std::size_t max_request_bytes = 2 << 20;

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
    lost = mending([&](sql::Database& db) { return count_lost_plates(db, keys_); });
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
  database_ = std::make_unique<sql::Database>(open_queue_file(folder_ / "queue.db"));
  sql::Database& db = *database_;
  if (Statement row(db, "SELECT queue_id, junk FROM reader"); row.next()) {
    id_ = row.text(0);
    if (!earlier_junk_) earlier_junk_ = row.integer(1);
  }
  size_ = db.integer("SELECT count(*) FROM records");
  adopt_old_keys(db, keys_, folder_);
  run_ = next_run(db);
  destroy_unused_keys(db, keys_);  // what a crash kept from being forgotten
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

void Queue::begin_run() {
  mending([&](sql::Database& db) { run_ = next_run(db); });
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
    save_run(db, run_);
    Statement insert(db, "INSERT INTO records VALUES (NULL, ?, ?, ?, ?)");
    for (const Entry& entry : entries) {
      const PlateKeys::Sealed plate = seal_plate(db, keys_, entry);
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
    expire_plates(db, keys_, passed, is_now);
  });
}

v1::Record Queue::record_in(const Statement& row) {
  v1::Record record;
  // The server refuses one that has only a number, and it is then dropped.
  if (!record.ParseFromString(row.text(1))) record.Clear();
  record.set_sequence(row.integer(0));
  if (row.integer(2) == 0) return record;
  if (const auto plate = keys_.open({row.text(3), row.bytes(4)})) {
    record.set_plate(*plate);
  } else if (record.kind() == v1::RECORD_KIND_PASSAGE) {  // it then accuses nobody
    record.set_kind(v1::RECORD_KIND_BROADCASTS);
    record.clear_seen_class();
    record.clear_suspicion();
  }
  return record;
}

// With the records of one run.
void Queue::fill(v1::UploadRequest& request, Statement& row, std::size_t most_items) {
  std::int64_t run_end = 0;
  std::size_t broadcasts = 0;
  std::size_t bytes = 0;
  while (request.records_size() < static_cast<int>(most_items) && row.next()) {
    if (run_end == 0) run_end = describe_run(*database_, row.integer(0), request);
    if (row.integer(0) >= run_end) break;
    v1::Record record = record_in(row);
    broadcasts += record.broadcasts_size();
    bytes += record.ByteSizeLong();
    if (request.records_size() > 0 && (broadcasts > most_items || bytes > max_request_bytes)) break;
    *request.add_records() = std::move(record);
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
    fill(request, row, most_items);
    const std::int64_t last =
        request.records().empty()
            ? taken
            : static_cast<std::int64_t>(request.records().rbegin()->sequence());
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
  save_run(*database_, run_);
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
    if (response.send_again()) {
      transaction.commit();
      return;
    }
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
  if (!request.records().empty())
    mending([&](sql::Database& db) { destroy_unused_keys(db, keys_); });
}

void Queue::drop(const v1::UploadRequest& request) {
  mending([&](sql::Database& db) {
    for (const v1::Record& record : request.records())
      db.run("DELETE FROM kept WHERE sequence = ?", record.sequence());
    size_ -= remove_sent(request);
    destroy_unused_keys(db, keys_);
  });
}

}  // namespace pairgate::toll::reader
