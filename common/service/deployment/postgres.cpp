#include "deployment/postgres.hpp"

#include "base/files.hpp"
#include "postgres/session.hpp"
#include "telemetry/log.hpp"

namespace pairgate::postgres {
namespace {

namespace fs = std::filesystem;
using sql::Database;
using sql::Statement;
using sql::WrongSchema;

constexpr std::int64_t oldest_server = 14'00'00;

// Version 1 of every schema has these too.
constexpr const char* common_tables = R"(
CREATE TABLE schema_version (version BIGINT NOT NULL);
INSERT INTO schema_version VALUES (0);
CREATE TABLE authority (root TEXT NOT NULL, sealed_key TEXT NOT NULL);
)";

// It is empty until the copy is known to be committed.
fs::path moved_mark(const fs::path& file) { return file.string() + ".moved"; }

bool is_moved(const fs::path& file) {
  return fs::exists(moved_mark(file)) && fs::file_size(moved_mark(file)) != 0;
}

bool is_moving(const fs::path& file) { return fs::exists(moved_mark(file)) && !is_moved(file); }

void mark_as_moved(const fs::path& file) {
  write_private(moved_mark(file), "done\n", Existing::replace);
}

// It lasts as long as the connection, which PostgreSQL ends if it is silent for five minutes.
void lock_for_start(Database& database, const Schema& schema) {
  if (database.integer("SELECT current_setting('server_version_num')::bigint") < oldest_server)
    throw WrongSchema("it needs PostgreSQL 14 or later");
  if (database.integer("SELECT current_setting('server_encoding') = 'UTF8'") == 0)
    throw WrongSchema("its encoding is not UTF8");
  if (const auto weakness = why_not_durable(database)) throw WrongSchema(*weakness);

  const std::string lock = '(' + schema.lock(Lock::start) + ')';
  database.execute("SET idle_session_timeout = '5min'");
  for (int seconds = 1;; seconds = 30) {
    try {
      database.execute("SET LOCAL lock_timeout = '" + std::to_string(seconds) +
                       "s'; SELECT pg_advisory_lock" + lock);
      return;
    } catch (const sql::Error& error) {
      if (error.kind() != sql::Error::Kind::busy) throw;
    }
    const std::int64_t holder = database.integer(
        "SELECT max(pid) FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 2"
        " AND classid::bigint = ? AND objid::bigint = ?"
        " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
        static_cast<std::uint32_t>(schema.application_id), Lock::start);
    telemetry::log(telemetry::Level::warning,
                   "waiting for another replica to finish its start; if none is starting, end the "
                   "session that holds the lock with pg_terminate_backend()",
                   {{"postgres_pid", holder}});
  }
}

// For a transaction.
void migrate(Database& database, const Schema& schema, std::size_t version) {
  if (version == 0) {
    // IF NOT EXISTS would need the right to create one, even where it exists.
    if (database.integer("SELECT to_regnamespace(?) IS NULL", schema.name) != 0)
      database.execute((std::string("CREATE SCHEMA ") + schema.name).c_str());
    database.execute(common_tables);
  }
  for (const char* script : schema.migrations.subspan(version)) database.execute(script);
  database.run("UPDATE schema_version SET version = ?", std::ssize(schema.migrations));
}

void store_authority(Database& database, const tls::SharedAuthority& authority) {
  database.execute("DELETE FROM authority");
  database.run("INSERT INTO authority VALUES (?, ?)", authority.root, authority.sealed_key);
}

}  // namespace

Start::Start(const std::string& url, const Schema& schema, const fs::path& data_folder,
             const fs::path& file)
    : database_(naming_database("reach", [&] { return open_alone(url, schema); })),
      data_folder_(data_folder) {
  if (!sql::is_blank(file) && !fs::exists(moved_mark(file))) {
    throw std::invalid_argument(quoted(file) +
                                " would be left behind: take it to PostgreSQL with the command "
                                "move, or use another data folder");
  }
  const fs::path mark = database_mark(data_folder);
  naming_database("use", [&] {
    lock_for_start(database_, schema);
    const std::size_t version = schema_version(database_, schema);
    if (version == 0 && is_moving(file))
      throw WrongSchema("it is empty, since the move did not finish: run that command again");
    if (version == 0 && is_moved(file)) {
      throw WrongSchema("it is empty, but " + quoted(file) +
                        " was moved: check the URL, or restore a backup");
    }
    if (version == 0 && fs::exists(mark)) {
      throw WrongSchema("it is empty: check the URL, or restore a backup; to begin again, remove " +
                        quoted(mark));
    }
    if (version == schema.migrations.size()) return;
    transact(database_, sql::Access::write,
             [&](Database& database) { migrate(database, schema, version); });
  });
  if (is_moving(file)) mark_as_moved(file);
  if (!fs::exists(mark)) write_private(mark, "", Existing::replace);
}

void Start::share_authority(const tls::Passphrase& passphrase) {
  naming_database("use", [&] {
    tls::SharedAuthority shared;
    if (Statement row(database_, "SELECT root, sealed_key FROM authority"); row.next())
      shared = {row.text(0), row.text(1)};
    if (!tls::share_authority(data_folder_ / "tls", shared, passphrase)) return;
    transact(database_, sql::Access::shared_write,
             [&](Database& database) { store_authority(database, shared); });
  });
}

void fill_new(const std::string& url, const Schema& schema, const fs::path& data_folder,
              const std::function<void(Database&)>& fill) {
  Database target = open_alone(url, schema);
  lock_for_start(target, schema);
  if (schema_version(target, schema) != 0) {
    throw WrongSchema("its schema " + std::string(schema.name) +
                      " is in use already: give a new database");
  }
  transact(target, sql::Access::write, [&](Database& database) {
    migrate(database, schema, 0);
    fill(database);
    if (const std::string root = tls::authority_root(data_folder / "tls"); !root.empty())
      store_authority(database, {root, ""});
  });
}

void leave_behind(const fs::path& file, const std::function<void()>& move) {
  // A second copy would lack all that has been spent since the first.
  if (is_moved(file)) {
    throw std::invalid_argument(quoted(file) +
                                " was moved already, and is out of date: to change databases, back "
                                "up the PostgreSQL one, and restore that");
  }
  // First, so that no crash leaves two databases that would each accept the same token.
  const bool was_marked = fs::exists(moved_mark(file));
  write_private(moved_mark(file), "", Existing::replace);
  naming_database("fill", [&] {
    try {
      move();
    } catch (const WrongSchema& error) {
      if (was_marked) {
        throw WrongSchema(std::string(error.what()) +
                          "; but if the move that was cut short went here, it is done");
      }
      fs::remove(moved_mark(file));
      throw;
    } catch (const std::exception& error) {
      const auto* const failure = dynamic_cast<const sql::Error*>(&error);
      if (failure && failure->kind() == sql::Error::Kind::in_doubt) {
        throw std::runtime_error(
            std::string("the copy was checked, but the answer to its commit was lost (") +
            error.what() + "): run this again, and if the schema is in use, the move is done");
      }
      if (!was_marked) fs::remove(moved_mark(file));
      throw;
    }
  });
  mark_as_moved(file);
}

void refuse_if_moved(const fs::path& file) {
  if (!fs::exists(moved_mark(file))) return;
  throw std::invalid_argument(quoted(file) +
                              " was moved to PostgreSQL: give its URL with --database; to go back, "
                              "forgetting all since the move, remove " +
                              quoted(moved_mark(file)));
}

}  // namespace pairgate::postgres
