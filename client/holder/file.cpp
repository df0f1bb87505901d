#include "holder/file.hpp"

#include "base/packing.hpp"
#include "openssl/random.hpp"

namespace pairgate::holder {
namespace {

namespace fs = std::filesystem;
using sql::Statement;

constexpr std::chrono::days longest_warning{7};

// A token's state is a TokenState's number.
constexpr std::array migrations{R"(
CREATE TABLE wallet (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  seed BLOB NOT NULL CHECK (length(seed) = 32),
  restoring INTEGER NOT NULL,
  list_key BLOB NOT NULL DEFAULT x'',
  list_signature BLOB NOT NULL DEFAULT x'',
  list_time INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE keys (
  position INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  warn_time INTEGER NOT NULL,
  expire_time INTEGER NOT NULL,
  missing_time INTEGER NOT NULL,
  next_index INTEGER NOT NULL,
  pending INTEGER NOT NULL,
  entry BLOB NOT NULL
) STRICT;
CREATE INDEX keys_by_expiry ON keys (expire_time);

CREATE TABLE tokens (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key INTEGER NOT NULL REFERENCES keys,
  number INTEGER NOT NULL,
  state INTEGER NOT NULL,
  message BLOB NOT NULL,
  signature BLOB NOT NULL,
  UNIQUE (key, number)
) STRICT;
CREATE INDEX tokens_by_state ON tokens (key, state);

CREATE TABLE orders (name TEXT PRIMARY KEY, after_token INTEGER NOT NULL) STRICT, WITHOUT ROWID;
)",
                                // Version 2 has the same tables, on pages with checksums.
                                ""};

constexpr File::Kind wallet_file{{0x5047776c /* "PGwl" */, migrations, true},
                                 "wallet",
                                 File::fails_with<WalletError>,
                                 "use a copy, or restore it from its seed"};

std::int64_t stored(sys_seconds time) { return time.time_since_epoch().count(); }
sys_seconds time_of(std::int64_t seconds) { return sys_seconds(std::chrono::seconds(seconds)); }

// Where the next index is only known from the server's record, which may lack requests, a wallet
// skips this many. So it does not come upon secrets that its seed has already used.
std::uint64_t random_gap() {
  std::array<std::uint8_t, 6> bytes{};
  openssl::fill_random(bytes);
  return number_in(bytes);
}

// Rows can be sound to SQLite, and yet not be what a wallet writes.
sql::WrongSchema damage(const char* fault) {
  return sql::WrongSchema{std::string("it is damaged, so restore it from its seed: ") + fault};
}

void require_sound(bool holds, const char* fault) {
  if (!holds) throw damage(fault);
}

token_list::KeyList saved_list(sql::Database& database) try {
  Statement head(database, "SELECT list_key, list_signature FROM wallet");
  require_sound(head.next(), "it has no list of keys");
  token_list::KeyList list(head.bytes(0));
  for (Statement row(database, "SELECT entry FROM keys ORDER BY position"); row.next();)
    list.append(row.bytes(0));
  list.accept(head.bytes(1));
  return list;
} catch (const KeyListError& error) {
  throw damage(error.what());
}

const char* complaint_if_blank(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable) ? "it is empty" : "there is no such file";
}

}  // namespace

File::File(const fs::path& path, bool create, const std::optional<Seed>& seed)
    : SharedFile(path, wallet_file, create ? nullptr : complaint_if_blank(path)) {
  if (integer("SELECT count(*) FROM wallet") != 0) return;
  run("INSERT INTO wallet (id, seed, restoring) VALUES (1, ?, ?) ON CONFLICT DO NOTHING",
      seed.value_or(Seed::random()).bytes(), seed.has_value());
}

Seed File::seed() {
  return read([&] {
    Statement row(database(), "SELECT seed FROM wallet");
    if (!row.next() || row.view(0).size() != Seed::size) throw sql::WrongSchema("it has no seed");
    return Seed(row.view(0));
  });
}

bool File::is_restoring() { return integer("SELECT restoring FROM wallet") != 0; }

void File::set_restoring(bool restoring) { run("UPDATE wallet SET restoring = ?", restoring); }

token_list::KeyList File::list() {
  return read([&] { return saved_list(database()); });
}

void File::save_list(const token_list::KeyList& list, sys_seconds asked) {
  write([&] {
    // A time in the future came from a clock that was wrong.
    const std::int64_t last = integer("SELECT list_time FROM wallet");
    const std::int64_t missing = last <= stored(asked) ? last : 0;
    Statement insert(database(), "INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)");
    for (auto i = static_cast<std::size_t>(integer("SELECT count(*) FROM keys")); i < list.size();
         ++i) {
      const auto& [position, encoding, key] = *list.entries()[i];
      const auto warning =
          std::min<std::chrono::seconds>(longest_warning, (key.expire_time - key.end_time) / 2);
      insert.run(position, key.key_name, key.key_version, stored(key.expire_time - warning),
                 stored(key.expire_time), missing, random_gap(), encoding);
    }
    run("UPDATE wallet SET list_key = ?, list_signature = ?, list_time = ?", list.list_key(),
        list.signature(), stored(asked));
  });
}

KeyProgress File::progress(const Entry& key) {
  return read([&] {
    Statement row(database(),
                  "SELECT next_index, pending, missing_time FROM keys WHERE position = ?");
    require_sound(row.bind(key.position).next(), "a key is out of its place");
    const auto pending = row.get<std::size_t>(1);
    require_sound(pending <= token_list::max_issue_count, "a request is too large");
    return KeyProgress{{row.get<std::uint64_t>(0), pending}, time_of(row.integer(2))};
  });
}

void File::set_pending(const Entry& key, std::size_t count) {
  run("UPDATE keys SET pending = ? WHERE position = ?", count, key.position);
}

bool File::has_tokens(const Entry& key, Request request) {
  return integer("SELECT count(*) FROM tokens WHERE key = ? AND number >= ? AND number < ?",
                 key.position, request.first,
                 request.first + request.count) == static_cast<std::int64_t>(request.count);
}

void File::complete(const Entry& key, Request request, const blind::Drafts& drafts,
                    std::span<const Bytes> signatures, TokenState state) {
  write([&] {
    Statement insert(database(),
                     "INSERT INTO tokens (key, number, state, message, signature)"
                     " VALUES (?, ?, ?, ?, ?) ON CONFLICT (key, number) DO NOTHING");
    for (std::size_t i = 0; i < signatures.size(); ++i)
      insert.run(key.position, request.first + i, state, drafts[i].message, signatures[i]);
    run("UPDATE keys SET next_index = ?1 + ?3, pending = 0 WHERE position = ?2 AND next_index < ?1",
        request.first + request.count, key.position, state == TokenState::ready ? 0 : random_gap());
  });
}

std::size_t File::open_order(std::string_view name, sys_seconds now) {
  return write([&] {
    run("INSERT INTO orders VALUES (?, (SELECT coalesce(max(id), 0) FROM tokens)) ON CONFLICT DO "
        "NOTHING",
        name);
    return static_cast<std::size_t>(integer(
        "SELECT count(*) FROM orders CROSS JOIN tokens ON id > after_token CROSS JOIN keys ON "
        "position = key"
        " WHERE orders.name = ?1 AND keys.name = ?1 AND state = ?2 AND expire_time > ?3",
        name, TokenState::ready, stored(now)));
  });
}

void File::close_order(std::string_view name) { run("DELETE FROM orders WHERE name = ?", name); }

void File::drop_tokens_expired_by(sys_seconds time) {
  run("DELETE FROM tokens WHERE key IN (SELECT position FROM keys WHERE expire_time <= ?)",
      stored(time));
}

std::vector<Token> File::take(std::string_view name, std::size_t count, TokenState state,
                              sys_seconds now) {
  return write([&] {
    Statement key(database(),
                  "SELECT position, version FROM keys WHERE name = ? AND expire_time > ? ORDER BY "
                  "expire_time");
    Statement token(database(),
                    "UPDATE tokens SET state = ?1 WHERE id IN"
                    " (SELECT id FROM tokens WHERE key = ?2 AND state = ?3 LIMIT ?4)"
                    " RETURNING message, signature");
    std::vector<Token> taken;
    for (key.bind(name, stored(now)); taken.size() < count && key.next();) {
      token.bind(TokenState::taken, key.integer(0), state,
                 std::min<std::size_t>(count - taken.size(), INT64_MAX));
      while (token.next())
        taken.push_back(
            {std::string(name), key.get<std::uint32_t>(1), token.bytes(0), token.bytes(1)});
    }
    return taken;
  });
}

std::vector<Balance> File::balances(sys_seconds now, bool only_expiring) {
  return read([&] {
    Statement key(database(),
                  "SELECT position, name, version, warn_time, expire_time FROM keys"
                  " WHERE (NOT ?1 OR (warn_time <= ?2 AND expire_time > ?2))"
                  " AND EXISTS (SELECT 1 FROM tokens WHERE key = position)"
                  " ORDER BY name, version");
    const auto count = [&](TokenState state) -> std::uint64_t {
      return integer("SELECT count(*) FROM tokens WHERE key = ? AND state = ?", key.integer(0),
                     state);
    };
    std::vector<Balance> all;
    for (key.bind(only_expiring, stored(now)); key.next();) {
      Balance each{key.text(1),
                   key.get<std::uint32_t>(2),
                   time_of(key.integer(4)),
                   count(TokenState::ready),
                   count(TokenState::possibly_spent),
                   count(TokenState::taken)};
      const std::uint64_t left = each.ready + each.possibly_spent;
      each.expired = now >= each.expire_time;
      each.expires_soon = !each.expired && now >= time_of(key.integer(3)) && left > 0;
      if (only_expiring ? each.expires_soon : left + each.taken > 0) all.push_back(std::move(each));
    }
    return all;
  });
}

std::vector<HeldToken> File::tokens_after(std::int64_t id) {
  return read([&] {
    Statement row(database(),
                  "SELECT id, key, state, message, signature FROM tokens WHERE id > ? ORDER BY id "
                  "LIMIT 1024");
    std::vector<HeldToken> page;
    for (row.bind(id); row.next(); id = page.back().id) {
      require_sound(row.integer(0) > id, "its tokens are out of order");
      HeldToken& token = page.emplace_back();
      row.read(token.id, token.key, token.state, token.message, token.signature);
    }
    return page;
  });
}

const TokenKey& File::key_of(const HeldToken& token, token_list::KeyList& known) {
  if (token.key >= known.size()) {
    known = list();  // another process has added to it
    read([&] { require_sound(token.key < known.size(), "a token has no key"); });
  }
  return known.entries()[token.key]->key;
}

}  // namespace pairgate::holder
