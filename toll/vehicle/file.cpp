#include "vehicle/file.hpp"

#include "vehicle/schema.hpp"

namespace pairgate::toll::unit {
namespace {

namespace fs = std::filesystem;
using sql::Statement;

constexpr File::Kind unit_file{
    schema, "unit's file", File::fails_with<VehicleError>,
    "make a new one from its seed, with `pairgate-toll vehicle restore`"};

// Of a row that starts with its number, a, message, key and signature.
HeldToken token_in(const Statement& row) {
  HeldToken token;
  row.read(token.index, token.a, token.message, token.key, token.signature);
  return token;
}

}  // namespace

File::File(const fs::path& path, const std::optional<Seed>& new_seed)
    : SharedFile(path, unit_file,
                 new_seed ? nullptr : "there is none, so enrol or restore the unit first") {
  if (new_seed) {
    run("INSERT INTO unit (id, seed) VALUES (1, ?) ON CONFLICT DO NOTHING", new_seed->bytes());
  }
  select("SELECT seed FROM unit", [&](const Statement& row) { seed_ = Seed(row.view(0)); });
}

bool File::is_enrolled() { return !vehicle().vehicle_id().empty(); }

v1::Unit File::vehicle() {
  v1::Unit vehicle;
  select("SELECT vehicle FROM unit", [&](const Statement& row) {
    if (!vehicle.ParseFromString(row.text(0)))
      throw sql::Error(sql::Error::Kind::corrupt, "its vehicle is malformed");
  });
  return vehicle;
}

Route File::route() {
  Route route;
  ClientOptions& to = route.registration;
  select("SELECT server, insecure, ca, server_name, payment_server FROM unit",
         [&](const Statement& row) {
           row.read(to.server, to.insecure, to.ca, to.server_name, route.payment_server);
         });
  return route;
}

void File::enrol(const v1::Unit& vehicle, const Route& route) {
  const ClientOptions& to = route.registration;
  run("UPDATE unit SET vehicle = ?, server = ?, insecure = ?, ca = ?, server_name = ?,"
      " payment_server = ?",
      view_of(vehicle.SerializeAsString()), to.server, to.insecure, to.ca, to.server_name,
      route.payment_server);
}

std::shared_ptr<const Schedule> File::schedule() {
  return read([&] {
    Statement row(database(), "SELECT schedule FROM unit WHERE schedule_size <> ?");
    try {
      if (row.bind(schedule_->size()).next())
        schedule_ = std::make_shared<Schedule>(Schedule::decode(row.text(0)));
    } catch (const KeyListError& error) {
      throw sql::Error(sql::Error::Kind::corrupt, error.what());
    }
    return schedule_;
  });
}

// If this is rolled back, schedule() finds that the sizes differ, and reads the file's again.
void File::save(const Schedule& newer) {
  if (newer.size() <= schedule()->size()) return;
  write([&] {
    run("UPDATE unit SET schedule_size = ?1, schedule = ?2 WHERE schedule_size < ?1", newer.size(),
        view_of(newer.encode()));
    schedule_ = std::make_shared<Schedule>(newer);
  });
}

std::map<std::uint32_t, Tally> File::tallies() {
  std::map<std::uint32_t, Tally> all;
  select(
      "SELECT (SELECT sum(count) FROM requests WHERE period = p.number AND state <> 0),"
      " returned + (SELECT count(*) FROM tokens WHERE period = p.number AND standing = 0),"
      " spent + (SELECT count(*) FROM tokens WHERE period = p.number AND standing = 1),"
      " stopped, billed, p.number FROM periods AS p"
      " WHERE EXISTS (SELECT 1 FROM requests WHERE period = p.number)",
      [&](const Statement& row) {
        Tally& tally = all[row.get<std::uint32_t>(5)];
        row.read(tally.issued, tally.ready, tally.spent, tally.is_stopped);
        if (!row.is_null(4)) tally.billed = row.integer(4);
      });
  return all;
}

std::vector<Request> File::requests(std::uint32_t period) {
  std::vector<Request> all;
  select(
      "SELECT first_index, count, state FROM requests WHERE period = ? ORDER BY first_index",
      [&](const Statement& row) {
        Request& request = all.emplace_back(Request{period});
        row.read(request.first_index, request.count, request.state);
      },
      period);
  return all;
}

void File::put(const Request& request) {
  write([&] {
    run("INSERT INTO periods (number) VALUES (?) ON CONFLICT DO NOTHING", request.period);
    run("REPLACE INTO requests VALUES (?, ?, ?, ?)", request.period, request.first_index,
        request.count, request.state);
  });
}

void File::refuse(const Request& request) {
  write([&] {
    run("DELETE FROM requests WHERE period = ? AND first_index = ?", request.period,
        request.first_index);
    run("REPLACE INTO refusals VALUES (?, ?, ?)", request.period, request.first_index,
        request.count);
  });
}

bool File::was_refused(const Request& request) {
  return integer("SELECT count(*) FROM refusals WHERE period = ? AND first_index = ? AND count = ?",
                 request.period, request.first_index, request.count) != 0;
}

std::map<std::uint64_t, v1::Receipt> File::receipts(std::uint32_t period) {
  std::map<std::uint64_t, v1::Receipt> all;
  select(
      "SELECT slot, receipt FROM receipts WHERE period = ?",
      [&](const Statement& row) {
        if (!all[row.get<std::uint64_t>(0)].ParseFromString(row.text(1)))
          throw sql::Error(sql::Error::Kind::corrupt, "a receipt is malformed");
      },
      period);
  return all;
}

void File::put(std::uint32_t period, std::uint64_t slot, const v1::Receipt& receipt) {
  run("REPLACE INTO receipts VALUES (?, ?, ?)", period, slot, view_of(receipt.SerializeAsString()));
}

void File::keep(Request request, std::span<const HeldToken> tokens, Standing standing) {
  request.state = RequestState::held;
  write([&] {
    put(request);
    // A token that is there already keeps its standing.
    Statement insert(database(),
                     "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING");
    for (const HeldToken& token : tokens) {
      insert.run(request.period, token.index, standing, token.a, token.message, token.key,
                 token.signature);
    }
  });
}

// With no trail, a spent token is not broadcast again even in its own interval.
void File::doubt_all() {
  write([&] {
    database().execute("UPDATE tokens SET standing = 2 WHERE standing = 0; DELETE FROM spends");
  });
}

void File::trust_from(std::uint32_t period, std::uint64_t index) {
  run("UPDATE tokens SET standing = 0 WHERE period = ? AND standing = 2 AND number >= ?", period,
      index);
}

bool File::is_stopped(std::uint32_t period) {
  return integer("SELECT count(*) FROM periods WHERE number = ? AND stopped", period) != 0;
}

std::vector<SpentToken> File::spends(std::uint32_t period, Seconds interval) {
  std::vector<SpentToken> all;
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
  return write([&] {
    const char* const sql =
        "SELECT number, a, message, key, signature FROM tokens INDEXED BY tokens_by_standing"
        " WHERE period = ? AND standing = 0 AND number >= ? AND number < ? ORDER BY number LIMIT 1";
    auto token = database().query(sql, period, first, end).first(token_in);
    if (token) {
      run("UPDATE tokens SET standing = 1 WHERE period = ? AND number = ?", period, token->index);
    }
    return token;
  });
}

void File::put(Seconds interval, const SpentToken& spend) {
  run("REPLACE INTO spends VALUES (?, ?, ?)", interval, spend.token.index, spend.trail);
}

void File::stop(std::uint32_t period) {
  run("UPDATE periods SET stopped = 1 WHERE number = ?", period);
}

std::vector<std::uint64_t> File::indices_by_message(std::uint32_t period, Standing standing) {
  const char* const sql =
      "SELECT number FROM tokens WHERE period = ? AND standing = ? ORDER BY message";
  return read([&] {
    return database().query(sql, period, standing).all(sql::first_column<std::uint64_t>);
  });
}

std::vector<HeldToken> File::tokens(std::uint32_t period, Standing standing,
                                    std::span<const std::uint64_t> indices) {
  std::vector<HeldToken> found;
  read([&] {
    Statement row(database(),
                  "SELECT number, a, message, key, signature FROM tokens"
                  " WHERE period = ? AND number = ? AND standing = ?");
    for (const std::uint64_t index : indices) {
      if (row.bind(period, index, standing).next()) found.push_back(token_in(row));
    }
  });
  return found;
}

void File::close(const v1::Period& period, Money billed) {
  write([&] {
    const Tally tally = tallies()[period.number()];
    run("UPDATE periods SET stopped = 1, spent = ?, returned = ?, billed = ? WHERE number = ?",
        tally.spent, tally.ready, billed, period.number());
    run("DELETE FROM tokens WHERE period = ?", period.number());
    run("DELETE FROM refusals WHERE period = ?", period.number());
    run("DELETE FROM spends WHERE interval >= ? AND interval < ?", period.start_time(),
        period.end_time());
  });
}

}  // namespace pairgate::toll::unit
