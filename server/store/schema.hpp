// pairgated's database: where it is, and the rows that it holds. The calls that read or write rows
// are for use inside a transaction, on SQLite or PostgreSQL.
#pragma once

#include <filesystem>
#include <string>

#include "callers/caller.hpp"
#include "keys/key_store.hpp"
#include "keys/ledger.hpp"
#include "postgres/pool.hpp"
#include "sqlite/durable.hpp"

namespace pairgate::store {

const sql::Schema& schema();
const postgres::Schema& postgres_schema();
// On PostgreSQL, inside a transaction.
bool has_replicas(sql::Database& database);

// For a file that is open: another release may have migrated it. Throws sql::Error.
void require_schema(sql::Database& sqlite);

// As open_store() finds it. Throws std::invalid_argument, without repeating the URL.
std::filesystem::path database_file(const std::string& url,
                                    const std::filesystem::path& data_folder);

// Runs `action`, and puts "cannot VERB FILE" before the message of a storage error. A file that is
// damaged or not ours gives std::invalid_argument.
template <class Action>
auto naming_file(const char* verb, const std::filesystem::path& file, Action action) {
  const std::string start = std::string("cannot ") + verb + " \"" + file.string() + "\": ";
  try {
    return action();
  } catch (const sql::WrongSchema& error) {
    throw std::invalid_argument(start + error.what());
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw std::runtime_error(start + error.what());
    throw std::invalid_argument(start + "it is damaged, or not a database: " + error.what());
  }
}

bool has_seal_or_keys(sql::Database& database);
std::optional<keys::Seal> read_seal(sql::Database& database);
keys::Contents read_keys(sql::Database& database);
// For PostgreSQL alone.
std::vector<keys::KeyRecord> read_named_keys(sql::Database& database,
                                             std::span<const std::string> names);
void write_key(sql::Database& database, const keys::KeyRecord& key,
               std::span<const std::uint32_t> numbers);
void write_keys(sql::Database& database, const keys::Contents& contents);

keys::ListRecords read_list(sql::Database& database, std::size_t start = 0);
void append_to_list(sql::Database& database, const keys::ListRecords& listed,
                    keys::Standing standing);
std::size_t suspend_redemption(sql::Database& database);

struct KeyRow {
  keys::Standing standing;
  std::uint64_t issued;

  bool is_closed() const {
    return standing != keys::Standing::open && standing != keys::Standing::suspended;
  }
};

// Nothing if a restore has come between the keys in memory and the database.
std::optional<KeyRow> row_of(sql::Database& database, const token_list::Entry& key);

// As keys::Ledger's calls.
keys::Charge::Result judge_charge(sql::Database& database, keys::Charge& charge);
void write_charges(sql::Database& database, std::span<keys::Charge* const> charges);
// Without `may_spend`, every key is taken to be suspended.
void write_marks(sql::Database& database, std::span<keys::Mark* const> marks,
                 bool may_spend = true);
std::vector<keys::Issuance> read_issuances(sql::Database& database, const std::string& caller,
                                           ByteView after, std::size_t limit);
std::vector<keys::Meter> read_meters(sql::Database& database, std::size_t key,
                                     const std::optional<std::string>& after, std::size_t limit);
keys::Standings read_standings(sql::Database& database);
std::size_t resume_redemption(sql::Database& database, std::span<const token_list::EntryPtr> keys);
bool purge_some(sql::Database& database, const token_list::Entry& key);

// As they are stored, and not authenticated: see caller_tables.hpp.
std::vector<callers::Caller> read_callers(sql::Database& database);
void write_caller(sql::Database& database, const callers::Caller& caller);
void erase_caller(sql::Database& database, const std::string& name);

}  // namespace pairgate::store
