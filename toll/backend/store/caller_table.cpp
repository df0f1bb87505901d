#include "toll_store/caller_table.hpp"

#include <algorithm>

#include "callers/registry.hpp"
#include "toll_store/queries.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

const std::string select_callers =
    "SELECT name, role, kind, digest, expire_time, is_held FROM callers WHERE length(digest) = 32";

StoredCaller read_caller(const Row& row) {
  StoredCaller caller;
  callers::Credential& credential = caller.credential;
  row.read(caller.name, caller.role, credential.kind, credential.digest, credential.expire_time,
           credential.is_held);
  return caller;
}

// For the journal, before the caller's credential is replaced or removed.
void note_withdrawal(Transaction db, const std::string& name) {
  for (Row row = db->query("SELECT digest FROM callers WHERE name = ?", name); row.next();)
    db.for_journal->push_back({JournalEntry::Kind::credential, row.bytes(0), {}, 1});
}

callers::Caller with_grant(const StoredCaller& caller) {
  const std::string operation(caller.role == v1::ROLE_OPERATOR ? operate : upload_as);
  return {caller.name, {callers::Grant{{operation}, {caller.name}}}, 0, {caller.credential}};
}

}  // namespace

std::vector<StoredCaller> callers_like(Snapshot db, const StoredCaller& caller) {
  Row rows = db->query(select_callers + " AND (name = ? OR digest = ?)", caller.name,
                       caller.credential.digest);
  return rows.all(read_caller);
}

v1::ListCallersResponse caller_page(Snapshot db, std::string_view after, int size) {
  const std::string query = fmt::format(
      "SELECT name, role, last_time, clock_offset, backlog, records, missing, discarded,"
      " (SELECT {} FROM queues WHERE reader = id), quarantine, is_held"
      " FROM (SELECT name FROM callers UNION SELECT name FROM readers WHERE last_time != 0) names"
      " LEFT JOIN callers USING (name) LEFT JOIN readers USING (name)"
      " WHERE name > ? ORDER BY name LIMIT ?",
      db->either("total(junk)", "least(coalesce(sum(junk), 0), 9223372036854775807)"));
  Row rows = db->query(query, after, size + 1);
  return page_from(rows, size, &v1::ListCallersResponse::mutable_callers, [](const Row& row) {
    v1::TollCaller caller;
    caller.set_name(row.text(0));
    caller.set_role(row.get<v1::Role>(1));
    caller.set_last_time(row.integer(2));
    caller.set_clock_offset(row.integer(3));
    caller.set_backlog(row.integer(4));
    caller.set_records(row.integer(5));
    caller.set_missing(row.integer(6));
    caller.set_discarded(row.integer(7));
    caller.set_junk(row.integer(8));
    caller.set_quarantine(row.text(9));
    caller.set_held(row.get<bool>(10));
    return caller;
  });
}

void save_caller(Transaction db, const StoredCaller& caller) {
  const callers::Credential& credential = caller.credential;
  note_withdrawal(db, caller.name);
  db.for_journal->push_back({JournalEntry::Kind::credential,
                             {credential.digest.begin(), credential.digest.end()},
                             caller.role == v1::ROLE_READER ? bytes_of(caller.name) : Bytes()});
  db->run(
      "INSERT INTO callers VALUES (?1, ?2, ?3, ?4, ?5, 0) ON CONFLICT (name) DO UPDATE"
      " SET role = ?2, kind = ?3, digest = ?4, expire_time = ?5, is_held = 0",
      caller.name, caller.role, credential.kind, credential.digest, credential.expire_time);
}

void hold_operators(Transaction db) {
  db->run("UPDATE callers SET is_held = 1 WHERE role = ?", v1::ROLE_OPERATOR);
}

std::int64_t release_operators(Transaction db) {
  db->run("UPDATE callers SET is_held = 0 WHERE is_held <> 0");
  return db->changes();
}

std::optional<std::int64_t> release_operator(Transaction db, const std::string& name) {
  if (db->integer("SELECT count(*) FROM callers WHERE name = ? AND role = ?", name,
                  v1::ROLE_OPERATOR) == 0)
    return std::nullopt;
  db->run("UPDATE callers SET is_held = 0 WHERE name = ? AND is_held <> 0", name);
  return db->changes();
}

std::vector<callers::Caller> CallerTable::load_callers() {
  std::vector<callers::Caller> all = store_.read([](Snapshot db) {
    auto stored =
        db->query(select_callers).all([](const Row& row) { return with_grant(read_caller(row)); });
    // The journal has withdrawn the administrator's credential, and the registry has the newer one.
    const std::string name(callers::administrator_name);
    if (!stored.empty() && std::ranges::count(stored, name, &callers::Caller::name) == 0 &&
        epoch_of(db) != 0)
      stored.push_back({.name = name, .grants_in_doubt = true});
    return stored;
  });
  const std::scoped_lock lock(mutex_);
  if (console_) all.push_back(with_grant(*console_));
  return all;
}

void CallerTable::put_caller(const callers::Caller& caller) {
  store_.write(all_callers, [&](Transaction db) {
    save_caller(db, {caller.name, v1::ROLE_OPERATOR, caller.credentials.back()});
  });
}

void CallerTable::delete_caller(const std::string& name) {
  store_.write(all_callers, [&](Transaction db) {
    note_withdrawal(db, name);
    db->run("DELETE FROM callers WHERE name = ?", name);
  });
}

bool CallerTable::was_revoked(const callers::Digest& digest) {
  if (!store_.journal) return false;
  const auto noted = store_.journal->find(JournalEntry::Kind::credential, digest);
  return noted && noted->number == 1;
}

void CallerTable::admit_console(const callers::Digest& api_key_digest) {
  const std::scoped_lock lock(mutex_);
  console_ = {std::string(console_caller), v1::ROLE_OPERATOR, {.digest = api_key_digest}};
}

}  // namespace pairgate::toll::backend
