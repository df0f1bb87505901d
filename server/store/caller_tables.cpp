#include <algorithm>
#include <map>

#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using callers::Credential;
using sql::Database;
using sql::Statement;

constexpr std::string_view operation_field = "operation";
constexpr std::string_view key_field = "key";
constexpr std::string_view identity_field = "identity";

using CallersByName = std::map<std::string, callers::Caller>;

void read_grants(Database& database, CallersByName& all) {
  Statement row(database,
                "SELECT caller, number, field, value FROM grants"
                " ORDER BY caller, number, field, position");
  for (std::int64_t number = 0; row.next(); number = row.integer(1)) {
    const auto owner = all.find(row.text(0));
    if (owner == all.end()) continue;
    std::vector<callers::Grant>& grants = owner->second.grants;
    if (grants.empty() || row.integer(1) != number) grants.emplace_back();
    const std::string field = row.text(2);
    if (field == operation_field) grants.back().operations.push_back(row.text(3));
    if (field == key_field) grants.back().keys.push_back(row.text(3));
    if (field == identity_field) grants.back().identities.push_back(row.text(3));
  }
}

callers::Digest digest_of(const Bytes& bytes) {
  callers::Digest digest{};
  if (bytes.size() != digest.size()) {
    throw sql::Error(sql::Error::Kind::corrupt, "a credential's digest has the wrong size");
  }
  std::copy(bytes.begin(), bytes.end(), digest.begin());
  return digest;
}

void read_credentials(Database& database, CallersByName& all) {
  Statement row(database,
                "SELECT caller, kind, digest, certified_key, create_time, expire_time"
                " FROM credentials ORDER BY caller, position");
  while (row.next()) {
    const auto owner = all.find(row.text(0));
    if (owner == all.end()) continue;
    owner->second.credentials.push_back({static_cast<Credential::Kind>(row.integer(1)),
                                         digest_of(row.bytes(2)), digest_of(row.bytes(3)),
                                         row.integer(4), row.integer(5)});
  }
}

}  // namespace

std::vector<callers::Caller> read_callers(Database& database) {
  CallersByName by_name;
  Statement row(database, "SELECT name, rate_limit, create_time, token_quota FROM callers");
  while (row.next()) {
    by_name[row.text(0)] = {.name = row.text(0),
                            .rate_limit = static_cast<std::uint32_t>(row.integer(1)),
                            .create_time = row.integer(2),
                            .token_quota = static_cast<std::uint32_t>(row.integer(3))};
  }
  read_grants(database, by_name);
  read_credentials(database, by_name);
  std::vector<callers::Caller> all;
  all.reserve(by_name.size());
  for (auto& [name, caller] : by_name) all.push_back(std::move(caller));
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
