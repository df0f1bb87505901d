// Gives a database what a backup knows of tokens. The backup is in SQLite, and is read in bounded
// memory. Each must be in a transaction.
#pragma once

#include <cstdint>

#include "keys/key_store.hpp"
#include "sql/database.hpp"

namespace pairgate::store {

// What the database gains.
struct LedgerChanges {
  std::uint64_t spends = 0;
  std::uint64_t issuances = 0;
  std::uint64_t closed = 0;  // versions of token keys
};

// Whether merge_ledger() would add anything. It only reads.
bool lacks_ledger_rows(sql::Database& database, sql::Database& backup);

// `list` is whole, and continues what is sound of both databases' lists.
LedgerChanges merge_ledger(sql::Database& database, sql::Database& backup,
                           const keys::ListRecords& list);

}  // namespace pairgate::store
