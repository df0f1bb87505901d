#include "postgres/connection.hpp"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "postgres/array.hpp"
#include "postgres/cursor.hpp"
#include "postgres/session.hpp"
#include "postgres/version.hpp"

namespace pairgate::postgres {
namespace {

using namespace std::chrono_literals;
using sql::Error;

constexpr std::size_t max_prepared = 512;
constexpr int binary = 1;

// The one setting that is stronger than "on" stays. A value that is set here outlasts a reload.
std::string pin_commits(const char* is_local) {
  return std::string(
             "SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
             " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, ") +
         is_local + ");";
}

constexpr const char* weak_setting =
    "CASE WHEN current_setting('fsync') = 'off' THEN 'fsync'"
    " WHEN current_setting('full_page_writes') = 'off'"
    "  AND current_setting('pairgate.atomic_pages', true) IS DISTINCT FROM 'on'"
    " THEN 'full_page_writes' END";

std::optional<std::string> complaint_about(std::string_view setting) {
  if (setting.empty()) return std::nullopt;
  if (setting == "fsync") {
    return "PostgreSQL has fsync=off, so a power cut would undo commits: run ALTER SYSTEM SET "
           "fsync = on, and SELECT pg_reload_conf()";
  }
  return "PostgreSQL has full_page_writes=off, so a power cut would damage commits: turn it on, or "
         "if its storage never tears a page, as with ZFS, add pairgate.atomic_pages = on to "
         "postgresql.conf";
}

// Every query has an index, which a plan that was made while its table was small might not use.
// The timeouts free the locks of a replica that has frozen, or is cut off.
std::string settings_for(const Schema& schema, Purpose purpose) {
  std::string script =
      pin_commits("false") +
      "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
      "SET tcp_user_timeout = '25s'; SET jit = off; SET search_path = " +
      std::string(schema.name) + ';';
  if (purpose == Purpose::long_work) {
    return script +
           "SET statement_timeout = 0; SET lock_timeout = '5s';"
           "SET idle_in_transaction_session_timeout = '5min'";
  }
  script +=
      "SET enable_seqscan = off; SET statement_timeout = '10s'; SET lock_timeout = '5s';"
      "SET idle_in_transaction_session_timeout = '10s';";
  if (purpose == Purpose::checks)
    script += "SELECT pg_advisory_lock_shared(" + schema.lock(Lock::presence) + ')';
  return script;
}

std::chrono::seconds patience_for(Purpose purpose) {
  if (purpose == Purpose::long_work) return 24h;
  return purpose == Purpose::checks ? 3s : 12s;
}

Error::Kind kind_of(std::string_view state) {
  if (state == "53100") return Error::Kind::full;
  if (state == "XX001" || state == "XX002") return Error::Kind::corrupt;
  if (state == "55P03" || state == "57014" || state.starts_with("40")) return Error::Kind::busy;
  // The last is a server that has become a standby.
  if (state.empty() || state.starts_with("08") || state.starts_with("57P") || state == "25P03" ||
      state == "25006")
    return Error::Kind::unreachable;
  return Error::Kind::other;
}

// By default, every notice goes to standard error.
void keep_warning(void* kept, const PGresult* notice) noexcept {
  const char* const severity = PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
  const char* const message = PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY);
  if (severity && message && std::string_view(severity) == "WARNING")
    *static_cast<std::string*>(kept) = message;
}

}  // namespace

Connection::Connection(const std::string& url, const Schema& schema)
    : link_(open_link(url)), schema_(schema), patience_(patience_for(purpose_)) {
  PQsetNoticeReceiver(link(), keep_warning, &warning_);
}

Connection::Connection(const std::string& url, const Schema& schema, Purpose purpose)
    : Connection(url, schema) {
  purpose_ = purpose;
  patience_ = patience_for(purpose);
  // Every program opens one of these first.
  if (purpose == Purpose::long_work) refuse_shared_sessions(url);
  send(settings_for(schema, purpose).c_str());
}

std::string Connection::server_process() {
  return PQgetvalue(send("SELECT pg_backend_pid()").get(), 0, 0);
}

// A pooler gives its clients process numbers of its own. If it lends sessions by the transaction,
// then one client meets two sessions, or two clients meet one. This sets nothing and locks nothing.
void Connection::refuse_shared_sessions(const std::string& url) {
  const std::string own = server_process();
  if (own == std::to_string(PQbackendPID(link()))) return;
  bool is_shared = server_process() != own;
  try {
    Connection other(url, schema_);
    for (int round = 0; round < 4 && !is_shared; ++round)
      is_shared = other.server_process() == own || server_process() != own;
  } catch (const Error& error) {
    // It has no session to spare, so it has kept this one's for it.
    if (error.kind() != Error::Kind::unreachable) throw;
  }
  if (!is_shared) return;
  throw Error(Error::Kind::other,
              "it is behind a pooler that shares sessions, as PgBouncer does in transaction or "
              "statement mode: set pool_mode = session, or connect to PostgreSQL itself");
}

PGconn* Connection::link() const {
  if (!link_) throw Error(Error::Kind::unreachable, "the connection to PostgreSQL was lost");
  return link_.get();
}

bool Connection::is_ready() const {
  if (!link_ || PQtransactionStatus(link_.get()) != PQTRANS_IDLE) return false;
  pollfd news{PQsocket(link_.get()), POLLIN, 0};
  return prepared_.size() < max_prepared && poll(&news, 1, 0) == 0;
}

void Connection::lose(const std::string& cause) {
  link_.reset();
  throw Error(Error::Kind::unreachable, on_one_line(cause));
}

// The details of an error would quote values.
void Connection::fail(const PGresult& result) {
  const char* const field = PQresultErrorField(&result, PG_DIAG_SQLSTATE);
  const std::string_view state = field ? field : "";
  if (state == "22021")
    throw Error(Error::Kind::bad_text, "text must be UTF-8, with no NUL character");
  const char* const primary = PQresultErrorField(&result, PG_DIAG_MESSAGE_PRIMARY);
  const std::string message = primary ? primary : PQresultErrorMessage(&result);
  if (kind_of(state) == Error::Kind::unreachable) lose(message);
  throw Error(kind_of(state), on_one_line(message));
}

void Connection::await(short events, Clock::time_point deadline) {
  pollfd socket{PQsocket(link()), events, 0};
  int ready = 0;
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    ready = poll(&socket, 1, static_cast<int>(std::max(left, 0ms).count()));
  } while (ready < 0 && errno == EINTR);
  if (ready <= 0) lose("PostgreSQL did not answer in " + std::to_string(patience_.count()) + " s");
  if (PQconsumeInput(link()) == 0) lose(PQerrorMessage(link()));
}

// Gives the last of a script's results, which after an error is that error.
Result Connection::receive(int was_sent) {
  const Clock::time_point deadline = Clock::now() + patience_;
  int unsent = was_sent == 0 ? -1 : PQflush(link());
  for (; unsent > 0; unsent = PQflush(link())) await(POLLIN | POLLOUT, deadline);
  if (unsent < 0) lose(PQerrorMessage(link()));

  Result last(nullptr, PQclear);
  for (;;) {
    while (PQisBusy(link()) != 0) await(POLLIN, deadline);
    PGresult* const next = PQgetResult(link());
    if (!next) break;
    last.reset(next);
    if (const char* const tag = PQcmdStatus(next); std::string_view(tag).starts_with("INSERT"))
      inserted_ = std::strtoll(PQcmdTuples(next), nullptr, 10);
  }
  if (!last) lose(PQerrorMessage(link()));
  const ExecStatusType status = PQresultStatus(last.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) fail(*last);
  return last;
}

Result Connection::send(const char* script) { return receive(PQsendQuery(link(), script)); }

const std::string& Connection::name_of(const std::string& sql, const std::vector<Oid>& types) {
  auto key = std::pair(sql, types);
  if (const auto found = prepared_.find(key); found != prepared_.end()) return found->second;
  const std::string name = 's' + std::to_string(prepared_.size());
  receive(PQsendPrepare(link(), name.c_str(), translated(sql).c_str(),
                        static_cast<int>(types.size()), types.data()));
  return prepared_.emplace(std::move(key), name).first->second;
}

Result Connection::query(const std::string& sql, std::span<const Parameter> parameters) {
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> sizes;
  for (const auto& [type, bytes] : parameters) {
    types.push_back(type);
    sizes.push_back(bytes ? static_cast<int>(bytes->size()) : 0);
    const char* const empty = bytes ? "" : nullptr;
    values.push_back(bytes && !bytes->empty() ? reinterpret_cast<const char*>(bytes->data())
                                              : empty);
  }
  const std::vector<int> formats(parameters.size(), binary);
  const std::string& name = name_of(sql, types);
  Result result = receive(PQsendQueryPrepared(link(), name.c_str(), static_cast<int>(types.size()),
                                              values.data(), sizes.data(), formats.data(), binary));
  changes_ = std::strtoll(PQcmdTuples(result.get()), nullptr, 10);
  return result;
}

std::unique_ptr<sql::Cursor> Connection::prepare(const char* sql) { return cursor_on(*this, sql); }

// For a script, in which a statement can have no parameters.
std::string Connection::call_of(const std::string& statement,
                                std::span<const std::string> arguments) {
  const std::vector<Oid> types(arguments.size(), static_cast<Oid>(Type::text));
  std::string call = "EXECUTE " + name_of(statement, types);
  for (const std::string& argument : arguments) {
    const std::unique_ptr<char, void (*)(void*)> literal(
        PQescapeLiteral(link(), argument.data(), argument.size()), PQfreemem);
    if (!literal) throw Error(Error::Kind::bad_text, on_one_line(PQerrorMessage(link())));
    (call += &argument == arguments.data() ? '(' : ',') += literal.get();
  }
  return call + (arguments.empty() ? ";" : ");");
}

// A writer must see what was committed while it waited for the lock, whatever the server's default.
// That may be a migration. A reload may have changed the settings since its last transaction.
std::int64_t Connection::begin_by_inserting(sql::Access access, const std::string& statement,
                                            std::span<const std::string> arguments) {
  const bool checks_version = purpose_ != Purpose::long_work;
  awaits_standby_ = checks_version;
  std::string script =
      std::string(
          "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit TO DEFAULT;") +
      pin_commits("true") + "SELECT pg_advisory_xact_lock" +
      (access == sql::Access::write ? "(" : "_shared(") + schema_.lock(Lock::writers) + ");";
  try {
    if (!statement.empty()) script += call_of(statement, arguments);
    script += std::string("SELECT ") + weak_setting;
    if (checks_version) script += ", max(version) FROM schema_version";
    inserted_ = 0;
    const Result row = send(script.c_str());
    if (const auto complaint = complaint_about(PQgetvalue(row.get(), 0, 0)))
      throw Error(Error::Kind::unreachable, *complaint);
    if (checks_version)
      require_version(std::strtoll(PQgetvalue(row.get(), 0, 1), nullptr, 10), schema_);
  } catch (const Error&) {
    roll_back();
    throw;
  }
  return inserted_;
}

void Connection::begin(sql::Access access) {
  awaits_standby_ = false;
  if (access == sql::Access::read)
    send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  else
    begin_by_inserting(access, {}, {});
}

// A repeat writes nothing, but what it has found may not have reached a synchronous standby. Only a
// commit that has added to the log waits for that one, and only a warning tells that it gave up.
// A row's lock adds to the log, and needs no function that an administrator may have revoked.
void Connection::commit() {
  // After an error, COMMIT would roll back, and report success.
  if (PQtransactionStatus(link()) != PQTRANS_INTRANS)
    throw Error(Error::Kind::other, "the transaction has failed");
  warning_.clear();
  try {
    send(awaits_standby_ ? "SELECT FROM schema_version"
                           " WHERE pg_current_xact_id_if_assigned() IS NULL FOR KEY SHARE; COMMIT"
                         : "COMMIT");
  } catch (const Error& error) {
    throw Error(Error::Kind::in_doubt, error.what());
  }
  if (!warning_.empty()) throw Error(Error::Kind::in_doubt, on_one_line(warning_));
}

void Connection::roll_back() noexcept {
  if (!link_ || PQtransactionStatus(link_.get()) == PQTRANS_IDLE) return;
  try {
    send("ROLLBACK");
  } catch (...) {
    link_.reset();  // which also rolls back
  }
}

std::int64_t begin_by_inserting(sql::Database& database, sql::Access access,
                                const std::string& statement,
                                std::span<const std::string> arguments) {
  return dynamic_cast<Connection&>(database.driver())
      .begin_by_inserting(access, statement, arguments);
}

std::optional<std::string> why_not_durable(sql::Database& database) {
  sql::Statement row(database, std::string("SELECT ") + weak_setting);
  row.next();
  return complaint_about(row.text(0));
}

}  // namespace pairgate::postgres
