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

void read_credentials(Database& database, CallersByName& all) {
  Statement row(database,
                "SELECT kind, digest, certified_key, create_time, expire_time, caller"
                " FROM credentials ORDER BY caller, position");
  while (row.next()) {
    const auto owner = all.find(row.text(5));
    if (owner == all.end()) continue;
    Credential& credential = owner->second.credentials.emplace_back();
    row.read(credential.kind, credential.digest, credential.certified_key, credential.create_time,
             credential.expire_time);
  }
}

}  // namespace

std::vector<callers::Caller> read_callers(Database& database) {
  CallersByName by_name;
  Statement row(database, "SELECT name, rate_limit, create_time, token_quota FROM callers");
  while (row.next()) {
    callers::Caller& caller = by_name[row.text(0)];
    row.read(caller.name, caller.rate_limit, caller.create_time, caller.token_quota);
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
