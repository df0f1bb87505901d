#include "sqlite/sqlite.hpp"

#include <sqlite3.h>

#include <cerrno>
#include <system_error>

#include "sqlite/checksums.hpp"
#include "sqlite/handle.hpp"
#include "sqlite/vfs.hpp"

namespace pairgate::sql {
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

void check(sqlite3* connection, int result) {
  if (result != SQLITE_OK) fail(result, sqlite3_errmsg(connection));
}

class SqliteCursor final : public Cursor {
 public:
  SqliteCursor(sqlite3* connection, const char* sql) : connection_(connection) {
    sqlite3_stmt* prepared = nullptr;
    check(connection_, sqlite3_prepare_v2(connection_, sql, -1, &prepared, nullptr));
    statement_.reset(prepared);
  }

  void restart() override { sqlite3_reset(statement_.get()); }

  void set(int position, const Value& value) override {
    check(connection_, std::visit([&](const auto& each) { return bind(position, each); }, value));
  }

  bool next() override {
    errno = 0;
    const int result = sqlite3_step(statement_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) check(connection_, result);
    return result == SQLITE_ROW;
  }

  bool is_null(int column) const override {
    return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
  }

  std::int64_t integer(int column) const override {
    return sqlite3_column_int64(statement_.get(), column);
  }

  std::span<const std::uint8_t> view(int column) const override {
    const auto* data =
        static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_.get(), column));
    // Else a want of memory would pass for an empty value.
    if (!data && sqlite3_errcode(connection_) == SQLITE_NOMEM) throw std::bad_alloc();
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }

 private:
  int bind(int position, std::monostate /*null*/) {
    return sqlite3_bind_null(statement_.get(), position);
  }

  int bind(int position, std::int64_t value) {
    return sqlite3_bind_int64(statement_.get(), position, value);
  }

  // In this and the next, a null pointer would bind NULL.
  int bind(int position, std::string_view value) {
    return sqlite3_bind_text64(statement_.get(), position, value.empty() ? "" : value.data(),
                               value.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  }

  int bind(int position, std::span<const std::uint8_t> value) {
    return value.empty() ? sqlite3_bind_zeroblob(statement_.get(), position, 0)
                         : sqlite3_bind_blob64(statement_.get(), position, value.data(),
                                               value.size(), SQLITE_TRANSIENT);
  }

  static int bind(int /*position*/, const Encoded& /*value*/) {
    throw std::logic_error("SQLite was given another database's value");
  }

  sqlite3* connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
};

class SqliteDriver final : public Driver {
 public:
  SqliteDriver(const char* name, BadPage on_bad_page, const char* first_script = "") {
    sqlite3* opened = nullptr;
    errno = 0;
    const int result =
        sqlite3_open_v2(name, &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, vfs::name());
    connection_.reset(opened);
    check(opened, result);
    sqlite3_busy_timeout(opened, busy_milliseconds);
    reserve_bytes(opened, vfs::checksum_bytes);
    if (vfs::Reading* reading = vfs::reading_of(opened))
      reading->fails_on_bad_page = on_bad_page == BadPage::fail;
    // Closing would fold another program's log into a file that we may yet refuse.
    if (const char* file = sqlite3_db_filename(opened, "main"); file && *file != '\0') {
      keep_log_on_close(opened, fs::exists(sqlite3_filename_wal(file)));
    }
    execute(first_script);
    execute(
        "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON;"
        "PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL");
  }

  sqlite3* handle() const { return connection_.get(); }

  Dialect dialect() const override { return Dialect::sqlite; }

  void execute(const char* script) override {
    errno = 0;
    check(handle(), sqlite3_exec(handle(), script, nullptr, nullptr, nullptr));
  }

  std::unique_ptr<Cursor> prepare(const char* sql) override {
    return std::make_unique<SqliteCursor>(handle(), sql);
  }

  std::int64_t changes() const override { return sqlite3_changes64(handle()); }

  void begin(Access access) override {
    execute(access == Access::read ? "BEGIN" : "BEGIN IMMEDIATE");
  }

  void commit() override { execute("COMMIT"); }

  void roll_back() noexcept override {
    // After some errors SQLite has rolled back already.
    if (sqlite3_get_autocommit(handle()) == 0)
      sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
};

}  // namespace

sqlite3* handle_of(Database& database) {
  return dynamic_cast<SqliteDriver&>(database.driver()).handle();
}

// An absolute path is never taken for a URI, or for ":memory:".
Database open_sqlite(const fs::path& file, BadPage on_bad_page) {
  return Database(std::make_shared<SqliteDriver>(fs::absolute(file).c_str(), on_bad_page));
}

Database open_for_salvage(const fs::path& file, BadPage on_bad_page) {
  return Database(std::make_shared<SqliteDriver>(fs::absolute(file).c_str(), on_bad_page,
                                                 "PRAGMA writable_schema = ON"));
}

Database sqlite_in_memory() {
  return Database(std::make_shared<SqliteDriver>(":memory:", BadPage::fail));
}

void use_log(Database& database) {
  Statement mode(database, "PRAGMA journal_mode = WAL");
  if (!mode.next() || mode.text(0) != "wal" || mode.next()) {
    throw Error(Error::Kind::other, "this file system cannot hold a write-ahead log");
  }
  keep_log_on_close(handle_of(database), false);
}

void empty_log(Database& database) {
  if (database.integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
    throw Error(Error::Kind::busy, "another connection is still using the log");
  }
}

bool try_empty_log(Database& database) {
  sqlite3_busy_timeout(handle_of(database), 0);
  errno = 0;
  const int result = sqlite3_wal_checkpoint_v2(handle_of(database), nullptr,
                                               SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(handle_of(database), busy_milliseconds);
  if (result != SQLITE_BUSY) check(handle_of(database), result);
  return result == SQLITE_OK;
}

void check_integrity(Database& database) {
  Statement report(database, "PRAGMA integrity_check(1)");
  if (!report.next() || report.text(0) != "ok" || bad_page(database)) {
    throw Error(Error::Kind::corrupt, "it fails SQLite's integrity check");
  }
}

void replace_contents(Database& target, Database& source, const std::function<void()>& before) {
  // A file never loses the room for its checksums, which another connection may be writing.
  if (vfs::reading_of(handle_of(source)) == nullptr && !has_checksums(source))
    source.execute("VACUUM");
  const std::unique_ptr<sqlite3_backup, int (*)(sqlite3_backup*)> copy(
      sqlite3_backup_init(handle_of(target), "main", handle_of(source), "main"),
      sqlite3_backup_finish);
  if (!copy) fail(SQLITE_ERROR, sqlite3_errmsg(handle_of(target)));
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

}  // namespace pairgate::sql
