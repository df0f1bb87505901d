#include "postgres/connection.hpp"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "postgres/cursor.hpp"
#include "postgres/version.hpp"

namespace pairgate::postgres {
namespace {

using namespace std::chrono_literals;
using sql::Error;

constexpr std::size_t max_prepared = 512;
constexpr int binary = 1;

// The URL beats the settings before it.
PGconn* connect(const std::string& url) {
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, const char*>>{
           {"connect_timeout", "3"},
           {"keepalives_idle", "10"},
           {"keepalives_interval", "5"},
           {"keepalives_count", "3"},
           {"tcp_user_timeout", "25000"},
           {"target_session_attrs", "read-write"},
           {"fallback_application_name", "pairgate"},
           {"dbname", url.c_str()},
           {"client_encoding", "UTF8"},
           {nullptr, nullptr}}) {
    names.push_back(name);
    values.push_back(value);
  }
  return PQconnectdbParams(names.data(), values.data(), 1);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (c > ' ' || c < 0)
      line += c;
    else if (!line.empty() && line.back() != ' ')
      line += ' ';
  }
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

// Every query has an index, which a plan that was made while its table was small might not use.
// The timeouts free the locks of a replica that has frozen, or is cut off.
std::string settings_for(const Schema& schema, Purpose purpose) {
  std::string script =
      "SELECT set_config('synchronous_commit', 'on', false)"
      " WHERE current_setting('synchronous_commit') = 'off';"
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

Connection::Connection(const std::string& url, const Schema& schema, Purpose purpose)
    : link_(connect(url), PQfinish),
      schema_(schema),
      purpose_(purpose),
      patience_(patience_for(purpose)) {
  if (!link_) throw std::bad_alloc();
  if (PQstatus(link()) != CONNECTION_OK || PQsetnonblocking(link(), 1) != 0)
    lose(PQerrorMessage(link()));
  PQsetNoticeReceiver(link(), keep_warning, &warning_);
  send(settings_for(schema, purpose).c_str());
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

// A writer must see what was committed while it waited for the lock, whatever the server's default.
// That may be a migration.
void Connection::begin(sql::Access access) {
  const std::string lock =
      std::string("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock") +
      (access == sql::Access::write ? "(" : "_shared(") + schema_.lock(Lock::writers) + ')';
  try {
    if (access == sql::Access::read) {
      send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    } else if (purpose_ == Purpose::long_work) {
      send(lock.c_str());
    } else {
      const Result row = send((lock + "; SELECT max(version) FROM schema_version").c_str());
      require_version(std::strtoll(PQgetvalue(row.get(), 0, 0), nullptr, 10), schema_);
    }
  } catch (const Error&) {
    roll_back();
    throw;
  }
}

// A repeat writes nothing, but what it has found may not have reached a synchronous standby. Only a
// commit that has added to the log waits for that one, and only a warning tells that it gave up.
void Connection::commit() {
  // After an error, COMMIT would roll back, and report success.
  if (PQtransactionStatus(link()) != PQTRANS_INTRANS)
    throw Error(Error::Kind::other, "the transaction has failed");
  warning_.clear();
  try {
    send(
        "SELECT pg_logical_emit_message(true, 'pairgate', '')"
        " WHERE pg_current_xact_id_if_assigned() IS NULL; COMMIT");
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

}  // namespace pairgate::postgres
