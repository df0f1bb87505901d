#include <algorithm>

#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using callers::Credential;
using storage::Database;
using storage::Statement;

constexpr std::string_view operation_field = "operation";
constexpr std::string_view key_field = "key";
constexpr std::string_view identity_field = "identity";

std::vector<callers::Grant> read_grants(Statement& row) {
  std::vector<callers::Grant> grants;
  for (std::int64_t number = 0; row.next(); number = row.integer(0)) {
    if (grants.empty() || row.integer(0) != number) grants.emplace_back();
    callers::Grant& grant = grants.back();
    const std::string field = row.text(1);
    if (field == operation_field) grant.operations.push_back(row.text(2));
    if (field == key_field) grant.keys.push_back(row.text(2));
    if (field == identity_field) grant.identities.push_back(row.text(2));
  }
  return grants;
}

callers::Digest digest_of(const Bytes& bytes) {
  callers::Digest digest{};
  if (bytes.size() != digest.size()) {
    throw storage::Error(storage::Error::Kind::corrupt, "a credential's digest has the wrong size");
  }
  std::copy(bytes.begin(), bytes.end(), digest.begin());
  return digest;
}

std::vector<Credential> read_credentials(Statement& row) {
  std::vector<Credential> credentials;
  while (row.next()) {
    credentials.push_back({static_cast<Credential::Kind>(row.integer(0)), digest_of(row.bytes(1)),
                           digest_of(row.bytes(2)), row.integer(3), row.integer(4)});
  }
  return credentials;
}

}  // namespace

std::vector<callers::Caller> read_callers(Database& database) {
  Statement row(database,
                "SELECT name, rate_limit, create_time, token_quota FROM callers ORDER BY name");
  Statement grants(database,
                   "SELECT number, field, value FROM grants WHERE caller = ?"
                   " ORDER BY number, field, position");
  Statement credentials(database,
                        "SELECT kind, digest, certified_key, create_time, expire_time"
                        " FROM credentials WHERE caller = ? ORDER BY position");
  std::vector<callers::Caller> all;
  while (row.next()) {
    const std::string name = row.text(0);
    all.push_back({name, read_grants(grants.bind(name)), static_cast<std::uint32_t>(row.integer(1)),
                   read_credentials(credentials.bind(name)), row.integer(2),
                   static_cast<std::uint32_t>(row.integer(3))});
  }
  return all;
}

void write_caller(Database& database, const callers::Caller& caller) {
  erase_caller(database, caller.name);
  database.run("INSERT INTO callers VALUES (?, ?, ?, ?)", caller.name, caller.rate_limit,
               caller.create_time, caller.token_quota);

  Statement entry(database, "INSERT INTO grants VALUES (?, ?, ?, ?, ?)");
  for (std::int64_t number = 0; const callers::Grant& grant : caller.grants) {
    const auto put = [&](std::string_view field, const std::vector<std::string>& values) {
      for (std::int64_t position = 0; const std::string& value : values) {
        entry.run(caller.name, number, field, position++, value);
      }
    };
    put(operation_field, grant.operations);
    put(key_field, grant.keys);
    put(identity_field, grant.identities);
    ++number;
  }
  for (std::int64_t position = 0; const Credential& credential : caller.credentials) {
    database.run("INSERT INTO credentials VALUES (?, ?, ?, ?, ?, ?, ?)", caller.name, position++,
                 static_cast<int>(credential.kind), credential.digest, credential.certified_key,
                 credential.create_time, credential.expire_time);
  }
}

void erase_caller(Database& database, const std::string& name) {
  // A caller that was removed by hand may have left rows, which a namesake must not inherit.
  database.run("DELETE FROM grants WHERE caller = ?", name);
  database.run("DELETE FROM credentials WHERE caller = ?", name);
  database.run("DELETE FROM callers WHERE name = ?", name);
}

}  // namespace pairgate::store
