#include <map>

#include "postgres/array.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using sql::Database;
using sql::Statement;

class KeyWriter {
 public:
  explicit KeyWriter(Database& database)
      : key_(database,
             "INSERT INTO keys VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (name) DO UPDATE"
             " SET purpose = ?2, suite = ?3, dst = ?4, version_count = ?5"),
        version_(database,
                 "INSERT INTO versions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"
                 " ON CONFLICT (name, version) DO UPDATE SET state = ?3, create_time = ?4,"
                 " request_id = ?5, public_key = ?6, fingerprint = ?7"),
        // In SQLite, REPLACE would move the row.
        secret_(database,
                "INSERT INTO secrets (name, version, sealed) VALUES (?, ?, ?)"
                " ON CONFLICT (name, version) DO UPDATE SET sealed = excluded.sealed") {}

  void put(const keys::KeyRecord& key) {
    key_.run(key.name, key.purpose, key.suite, bytes_of(key.dst), key.version_count);
    if (key.seed) put(key.name, *key.seed);
  }

  void put(const std::string& name, const keys::VersionRecord& version) {
    version_.run(name, version.number, version.state, version.create_time,
                 bytes_of(version.request_id), version.public_key, version.fingerprint);
    secret_.run(name, version.number, version.sealed);
  }

 private:
  Statement key_;
  Statement version_;
  Statement secret_;
};

template <class... Values>
std::vector<keys::KeyRecord> read_keys_where(Database& database, const std::string& clause,
                                             const Values&... values) {
  std::vector<keys::KeyRecord> records;
  std::map<std::string, std::size_t> places;
  // A version whose key has no row still shows, so that its loss is reported.
  const auto key_named = [&](const std::string& name) -> keys::KeyRecord& {
    const auto [place, is_new] = places.try_emplace(name, records.size());
    if (is_new) records.push_back({name});
    return records[place->second];
  };

  Statement key(database, "SELECT name, purpose, suite, dst, version_count FROM keys" + clause +
                              " ORDER BY name");
  for (key.bind(values...); key.next();) {
    const std::string name = key.text(0);
    key_named(name) = {name, key.integer(1), key.text(2), key.text(3), key.integer(4)};
  }
  Statement version(database,
                    "SELECT name, version, state, create_time, request_id, public_key, fingerprint,"
                    " sealed FROM versions LEFT JOIN secrets USING (name, version)" +
                        clause + " ORDER BY name, version");
  for (version.bind(values...); version.next();) {
    keys::KeyRecord& owner = key_named(version.text(0));
    (version.integer(1) == 0 ? owner.seed.emplace() : owner.versions.emplace_back()) =
        keys::VersionRecord{version.integer(1), version.integer(2), version.integer(3),
                            version.text(4),    version.bytes(5),   version.bytes(6),
                            version.bytes(7)};
  }
  return records;
}

}  // namespace

bool has_seal_or_keys(Database& database) {
  return database.integer("SELECT EXISTS (SELECT 1 FROM seal) OR EXISTS (SELECT 1 FROM secrets)") !=
         0;
}

std::optional<keys::Seal> read_seal(Database& database) {
  Statement row(database, "SELECT format, scrypt_cost, salt, key_check FROM seal");
  if (!row.next()) return std::nullopt;
  return keys::Seal{row.integer(0), row.integer(1), row.bytes(2), row.bytes(3)};
}

keys::Contents read_keys(Database& database) {
  return {read_seal(database), read_keys_where(database, ""), read_list(database)};
}

std::vector<keys::KeyRecord> read_named_keys(Database& database,
                                             std::span<const std::string> names) {
  postgres::Array wanted(postgres::Type::text);
  for (const std::string& name : names) wanted.add(std::string_view(name));
  return read_keys_where(database, " WHERE name = ANY(?)", wanted.encoded());
}

void write_key(Database& database, const keys::KeyRecord& key,
               std::span<const std::uint32_t> numbers) {
  KeyWriter writer(database);
  writer.put(key);
  for (const std::uint32_t number : numbers) writer.put(key.name, key.versions.at(number - 1));
}

void write_keys(Database& database, const keys::Contents& contents) {
  database.execute("DELETE FROM seal; DELETE FROM keys; DELETE FROM versions; DELETE FROM secrets");
  if (const auto& seal = contents.seal) {
    database.run("INSERT INTO seal VALUES (1, ?, ?, ?, ?)", seal->format, seal->scrypt_cost,
                 seal->salt, seal->check);
  }
  KeyWriter writer(database);
  for (const keys::KeyRecord& key : contents.keys) {
    writer.put(key);
    for (const keys::VersionRecord& version : key.versions) writer.put(key.name, version);
  }
}

}  // namespace pairgate::store
