#include "storage/database.hpp"

#include <sqlite3.h>

#include <cerrno>
#include <system_error>

namespace pairgate::storage {
namespace {

namespace fs = std::filesystem;

constexpr int busy_milliseconds = 5000;

Error::Kind kind_of(int result, int system_error) {
  switch (result) {
    case SQLITE_FULL:
      return Error::Kind::full;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return Error::Kind::corrupt;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      return Error::Kind::busy;
    default:
      const bool no_room =
          system_error == ENOSPC || system_error == EDQUOT || system_error == EFBIG;
      return no_room ? Error::Kind::full : Error::Kind::other;
  }
}

// The cause comes from errno, since sqlite3_system_errno() misses a failed commit's.
[[noreturn]] void fail(int result, const char* message) {
  const int system_error = result == SQLITE_IOERR || result == SQLITE_CANTOPEN ? errno : 0;
  std::string text = message;
  if (system_error != 0) text += " (" + std::generic_category().message(system_error) + ")";
  throw Error(kind_of(result, system_error), text);
}

void keep_log_on_close(sqlite3* connection, bool keep) {
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep ? 1 : 0, nullptr);
}

}  // namespace

Database::Database(const char* name, int flags) : connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  errno = 0;
  const int result = sqlite3_open_v2(name, &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  check(result);
  sqlite3_busy_timeout(opened, busy_milliseconds);
  // Closing would fold another program's log into a file that we may yet refuse.
  if (const char* file = sqlite3_db_filename(opened, "main"); file && *file != '\0') {
    keep_log_on_close(opened, fs::exists(sqlite3_filename_wal(file)));
  }
  execute(
      "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON;"
      "PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL");
}

// An absolute path is never taken for a URI, or for ":memory:".
Database::Database(const fs::path& file)
    : Database(fs::absolute(file).c_str(), SQLITE_OPEN_READWRITE) {}

Database Database::in_memory() { return {":memory:", SQLITE_OPEN_READWRITE}; }

void Database::check(int result) const {
  if (result != SQLITE_OK) fail(result, sqlite3_errmsg(connection_.get()));
}

void Database::execute(const char* script) {
  errno = 0;
  check(sqlite3_exec(connection_.get(), script, nullptr, nullptr, nullptr));
}

std::int64_t Database::changes() const { return sqlite3_changes64(connection_.get()); }

void Database::use_log() {
  Statement mode(*this, "PRAGMA journal_mode = WAL");
  if (!mode.next() || mode.text(0) != "wal" || mode.next()) {
    throw Error(Error::Kind::other, "this file system cannot hold a write-ahead log");
  }
  keep_log_on_close(connection_.get(), false);
}

void Database::empty_log() {
  if (integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
    throw Error(Error::Kind::busy, "another connection is still using the log");
  }
}

bool Database::try_empty_log() {
  sqlite3_busy_timeout(connection_.get(), 0);
  errno = 0;
  const int result = sqlite3_wal_checkpoint_v2(connection_.get(), nullptr,
                                               SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(connection_.get(), busy_milliseconds);
  if (result != SQLITE_BUSY) check(result);
  return result == SQLITE_OK;
}

void Database::check_integrity() {
  Statement report(*this, "PRAGMA integrity_check(1)");
  if (!report.next() || report.text(0) != "ok") {
    throw Error(Error::Kind::corrupt, "it fails SQLite's integrity check");
  }
}

void Database::copy_from(Database& source, const std::function<void()>& before) {
  const std::unique_ptr<sqlite3_backup, int (*)(sqlite3_backup*)> copy(
      sqlite3_backup_init(connection_.get(), "main", source.connection_.get(), "main"),
      sqlite3_backup_finish);
  if (!copy) fail(SQLITE_ERROR, sqlite3_errmsg(connection_.get()));
  const auto step = [&](int pages, int expected) {
    errno = 0;
    const int result = sqlite3_backup_step(copy.get(), pages);
    if (result != expected) fail(result & 0xff, sqlite3_errstr(result));
  };
  if (before) {
    step(0, SQLITE_OK);  // takes the locks
    before();
  }
  step(-1, SQLITE_DONE);
}

Statement::Statement(Database& database, const char* sql)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database_.check(sqlite3_prepare_v2(database_.connection_.get(), sql, -1, &prepared, nullptr));
  statement_.reset(prepared);
}

void Statement::reset() { sqlite3_reset(statement_.get()); }

void Statement::set(int position, std::int64_t value) {
  database_.check(sqlite3_bind_int64(statement_.get(), position, value));
}

// In this and the next, a null pointer would bind NULL.
void Statement::set(int position, std::string_view value) {
  database_.check(sqlite3_bind_text64(statement_.get(), position, value.empty() ? "" : value.data(),
                                      value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::set(int position, std::span<const std::uint8_t> value) {
  database_.check(value.empty() ? sqlite3_bind_zeroblob(statement_.get(), position, 0)
                                : sqlite3_bind_blob64(statement_.get(), position, value.data(),
                                                      value.size(), SQLITE_TRANSIENT));
}

bool Statement::next() {
  errno = 0;
  const int result = sqlite3_step(statement_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_.check(result);
  return result == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::span<const std::uint8_t> Statement::view(int column) const {
  const auto* data =
      static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_.get(), column));
  // Else a want of memory would pass for an empty value.
  if (!data && sqlite3_errcode(database_.connection_.get()) == SQLITE_NOMEM) throw std::bad_alloc();
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::string Statement::text(int column) const {
  const auto value = view(column);
  return {value.begin(), value.end()};
}

std::vector<std::uint8_t> Statement::bytes(int column) const {
  const auto value = view(column);
  return {value.begin(), value.end()};
}

Transaction::Transaction(Database& database, Kind kind) : database_(database) {
  database_.execute(kind == Kind::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  sqlite3* connection = database_.connection_.get();
  // After some errors SQLite has rolled back already.
  if (sqlite3_get_autocommit(connection) == 0) {
    sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::commit() { database_.execute("COMMIT"); }

}  // namespace pairgate::storage
