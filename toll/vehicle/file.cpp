#include "vehicle/file.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "vehicle/schema.hpp"

namespace pairgate::toll::unit {
namespace {

namespace fs = std::filesystem;
using sql::Statement;

template <class Number>
std::int64_t stored(Number number) {
  return static_cast<std::int64_t>(number);
}

sql::Error damage(const char* what) { return {sql::Error::Kind::corrupt, what}; }

template <class Action>
auto naming(const fs::path& path, Action action) {
  const auto failure = [&](const std::string& cause) {
    return VehicleError("cannot use the unit's file " + quoted(path) + ": " + cause);
  };
  try {
    return action();
  } catch (const sql::Error& error) {
    const bool is_damaged = error.kind() == sql::Error::Kind::corrupt;
    throw failure(std::string(is_damaged ? "it is damaged, or not a unit's: " : "") + error.what());
  } catch (const KeyListError& error) {
    throw failure(std::string("it is damaged: ") + error.what());
  } catch (const sql::WrongSchema& error) {
    throw failure(error.what());
  } catch (const fs::filesystem_error& error) {
    throw failure(error.code().message());
  }
}

sql::Database open(const fs::path& path, bool may_make) {
  return naming(path, [&] {
    if (!may_make && sql::is_blank(path))
      throw sql::WrongSchema("there is none, so enrol or restore the unit first");
    return sql::open_database(path, schema, sql::Journal::rollback);
  });
}

// Of a row that starts with its number, a, message, key and signature.
HeldToken token_in(const Statement& row) {
  HeldToken token{.index = static_cast<std::uint64_t>(row.integer(0)), .signature = row.bytes(4)};
  const auto fill = [&](int column, std::span<std::uint8_t> field) {
    if (row.view(column).size() != field.size()) throw damage("a token is malformed");
    std::copy_n(row.view(column).begin(), field.size(), field.begin());
  };
  fill(1, token.a);
  fill(2, token.message);
  fill(3, token.key);
  return token;
}

}  // namespace

void File::in(sql::Transaction::Kind kind, const std::function<void()>& action) {
  const std::scoped_lock lock(mutex_);
  if (is_in_transaction_) {
    action();
    return;
  }
  const std::unique_ptr<bool, void (*)(bool*)> afterwards(&is_in_transaction_,
                                                          [](bool* flag) { *flag = false; });
  is_in_transaction_ = true;
  naming(path_, [&] {
    sql::Transaction step(database_, kind);
    action();
    step.commit();
  });
}

void File::read(const std::function<void()>& action) { in(sql::Transaction::Kind::read, action); }

void File::write(const std::function<void()>& action) { in(sql::Transaction::Kind::write, action); }

template <class Take, class... Values>
void File::select(const char* sql, Take take, const Values&... values) {
  read([&] {
    Statement row(database_, sql);
    for (row.bind(values...); row.next();) take(row);
  });
}

File::File(const fs::path& path, const std::optional<Seed>& new_seed)
    : database_(open(path, new_seed.has_value())),
      path_(naming(path, [&] { return fs::canonical(path); })) {
  if (new_seed) {
    write([&] {
      database_.run("INSERT INTO unit (id, seed) VALUES (1, ?) ON CONFLICT DO NOTHING",
                    new_seed->bytes());
    });
  }
  select("SELECT seed FROM unit", [&](const Statement& row) { seed_ = Seed(row.view(0)); });
}

bool File::is_enrolled() { return !vehicle().vehicle_id().empty(); }

v1::Unit File::vehicle() {
  v1::Unit vehicle;
  select("SELECT vehicle FROM unit", [&](const Statement& row) {
    if (!vehicle.ParseFromString(row.text(0))) throw damage("its vehicle is malformed");
  });
  return vehicle;
}

Route File::route() {
  Route route;
  select("SELECT server, insecure, ca, server_name, payment_server FROM unit",
         [&](const Statement& row) {
           route = {{.server = row.text(0),
                     .insecure = row.integer(1) != 0,
                     .ca = row.text(2),
                     .server_name = row.text(3)},
                    row.text(4)};
         });
  return route;
}

void File::enrol(const v1::Unit& vehicle, const Route& route) {
  const ClientOptions& to = route.registration;
  write([&] {
    database_.run(
        "UPDATE unit SET vehicle = ?, server = ?, insecure = ?, ca = ?, server_name = ?,"
        " payment_server = ?",
        view_of(vehicle.SerializeAsString()), to.server, stored(to.insecure), to.ca, to.server_name,
        route.payment_server);
  });
}

std::shared_ptr<const Schedule> File::schedule() {
  const std::scoped_lock lock(mutex_);
  select(
      "SELECT schedule FROM unit WHERE schedule_size <> ?",
      [&](const Statement& row) {
        schedule_ = std::make_shared<Schedule>(Schedule::decode(row.text(0)));
      },
      stored(schedule_->size()));
  return schedule_;
}

void File::save(const Schedule& newer) {
  const std::scoped_lock lock(mutex_);
  if (newer.size() <= schedule()->size()) return;
  write([&] {
    database_.run("UPDATE unit SET schedule_size = ?, schedule = ?", stored(newer.size()),
                  view_of(newer.encode()));
  });
  schedule_ = std::make_shared<Schedule>(newer);
}

std::map<std::uint32_t, Tally> File::tallies() {
  std::map<std::uint32_t, Tally> all;
  select(
      "SELECT p.number, (SELECT sum(count) FROM requests WHERE period = p.number AND state <> 0),"
      " returned + (SELECT count(*) FROM tokens WHERE period = p.number AND standing = 0),"
      " spent + (SELECT count(*) FROM tokens WHERE period = p.number AND standing = 1),"
      " stopped, billed IS NOT NULL, billed FROM periods AS p"
      " WHERE EXISTS (SELECT 1 FROM requests WHERE period = p.number)",
      [&](const Statement& row) {
        Tally& tally = all[static_cast<std::uint32_t>(row.integer(0))];
        tally.issued = row.integer(1);
        tally.ready = row.integer(2);
        tally.spent = row.integer(3);
        tally.is_stopped = row.integer(4) != 0;
        if (row.integer(5) != 0) tally.billed = row.integer(6);
      });
  return all;
}

std::vector<Request> File::requests(std::uint32_t period) {
  std::vector<Request> all;
  select(
      "SELECT first_index, count, state FROM requests WHERE period = ? ORDER BY first_index",
      [&](const Statement& row) {
        all.push_back({period, static_cast<std::uint64_t>(row.integer(0)),
                       static_cast<std::uint32_t>(row.integer(1)),
                       static_cast<RequestState>(row.integer(2))});
      },
      period);
  return all;
}

void File::put(const Request& request) {
  write([&] {
    database_.run("INSERT INTO periods (number) VALUES (?) ON CONFLICT DO NOTHING", request.period);
    database_.run("REPLACE INTO requests VALUES (?, ?, ?, ?)", request.period,
                  stored(request.first_index), request.count, stored(request.state));
  });
}

void File::remove(const Request& request) {
  write([&] {
    database_.run("DELETE FROM requests WHERE period = ? AND first_index = ?", request.period,
                  stored(request.first_index));
  });
}

void File::keep(Request request, std::span<const HeldToken> tokens, Standing standing) {
  request.state = RequestState::held;
  write([&] {
    put(request);
    // A token that is there already keeps its standing.
    Statement insert(database_,
                     "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING");
    for (const HeldToken& token : tokens) {
      insert.run(request.period, stored(token.index), stored(standing), token.a, token.message,
                 token.key, token.signature);
    }
  });
}

// With no trail, a spent token is not broadcast again even in its own interval.
void File::doubt_all() {
  write([&] {
    database_.execute("UPDATE tokens SET standing = 2 WHERE standing = 0; DELETE FROM spends");
  });
}

void File::trust_from(std::uint32_t period, std::uint64_t index) {
  write([&] {
    database_.run(
        "UPDATE tokens SET standing = 0 WHERE period = ? AND standing = 2 AND number >= ?", period,
        stored(index));
  });
}

bool File::is_stopped(std::uint32_t period) {
  bool stopped = false;
  select(
      "SELECT stopped FROM periods WHERE number = ?",
      [&](const Statement& row) { stopped = row.integer(0) != 0; }, period);
  return stopped;
}

std::vector<Spend> File::spends(std::uint32_t period, Seconds interval) {
  std::vector<Spend> all;
  select(
      "SELECT number, a, message, key, signature, trail FROM spends CROSS JOIN tokens"
      " USING (number) WHERE interval = ? AND period = ?",
      [&](const Statement& row) { all.push_back({token_in(row), row.bytes(5)}); }, interval,
      period);
  return all;
}

// Nothing that is broadcast or returned shows an index, so this order tells nothing. The order of
// messages would: each token that is heard would point to the next, and to the return.
std::optional<HeldToken> File::spend(std::uint32_t period, std::uint64_t first, std::uint64_t end) {
  std::optional<HeldToken> token;
  write([&] {
    select(
        "SELECT number, a, message, key, signature FROM tokens INDEXED BY tokens_by_standing"
        " WHERE period = ? AND standing = 0 AND number >= ? AND number < ? ORDER BY number LIMIT 1",
        [&](const Statement& row) { token = token_in(row); }, period, stored(first), stored(end));
    if (!token) return;
    database_.run("UPDATE tokens SET standing = 1 WHERE period = ? AND number = ?", period,
                  stored(token->index));
  });
  return token;
}

void File::put(Seconds interval, const Spend& spend) {
  write([&] {
    database_.run("REPLACE INTO spends VALUES (?, ?, ?)", interval, stored(spend.token.index),
                  spend.trail);
  });
}

void File::stop(std::uint32_t period) {
  write([&] { database_.run("UPDATE periods SET stopped = 1 WHERE number = ?", period); });
}

std::vector<std::uint64_t> File::indices_by_message(std::uint32_t period, Standing standing) {
  std::vector<std::uint64_t> indices;
  select(
      "SELECT number FROM tokens WHERE period = ? AND standing = ? ORDER BY message",
      [&](const Statement& row) { indices.push_back(row.integer(0)); }, period, stored(standing));
  return indices;
}

std::vector<HeldToken> File::tokens(std::uint32_t period, Standing standing,
                                    std::span<const std::uint64_t> indices) {
  std::vector<HeldToken> found;
  read([&] {
    Statement row(database_,
                  "SELECT number, a, message, key, signature FROM tokens"
                  " WHERE period = ? AND number = ? AND standing = ?");
    for (const std::uint64_t index : indices) {
      if (row.bind(period, stored(index), stored(standing)).next()) found.push_back(token_in(row));
    }
  });
  return found;
}

void File::close(const v1::Period& period, Money billed) {
  write([&] {
    const Tally tally = tallies()[period.number()];
    database_.run(
        "UPDATE periods SET stopped = 1, spent = ?, returned = ?, billed = ? WHERE number = ?",
        stored(tally.spent), stored(tally.ready), billed, period.number());
    database_.run("DELETE FROM tokens WHERE period = ?", period.number());
    database_.run("DELETE FROM spends WHERE interval >= ? AND interval < ?", period.start_time(),
                  period.end_time());
  });
}

}  // namespace pairgate::toll::unit
