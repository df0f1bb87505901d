// Making a damaged ledger agree with itself, once the operator has accepted what it may have lost.
#include <fmt/format.h>

#include "store/failures.hpp"
#include "store/setbacks.hpp"
#include "store/soundness.hpp"

namespace pairgate::store {
namespace {

using sql::Database;

// Puts each row where a lookup finds it. The plain copy reads no index.
void sort_again(Database& database, const char* table, const char* condition) {
  database.execute(fmt::format(
      "CREATE TABLE salvaged AS SELECT * FROM {0}; {1} {0};"
      "INSERT INTO {0} SELECT * FROM salvaged WHERE {2}"
      " AND key IN (SELECT position FROM token_keys WHERE standing <> 3) ON CONFLICT DO NOTHING;"
      "DROP TABLE salvaged",
      table, database.either("DELETE FROM", "TRUNCATE"), condition));
}

void agree(Database& database) {
  // A key that was really closed has no sums.
  database.execute(
      "UPDATE token_keys SET standing = 1 WHERE standing NOT IN (0, 1, 2, 3)"
      " OR position IN (SELECT key FROM spent_sums)");
  rebuild_sums(database);
  check_whole(database);
  forget_damage(database);
}

}  // namespace

void mend_ledger(const Writer& write) {
  try {
    write(agree);
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    write([](Database& database) {
      sort_again(database, "spent", "length(token) = 16 AND length(spender) = 16");
      sort_again(database, "issuances", "count > 0 AND length(digest) = 32");
      database.execute(database.either("REINDEX token_keys", "REINDEX TABLE token_keys"));
      agree(database);
    });
  }
}

void mending(const std::function<void()>& action) {
  try {
    action();
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt && error.kind() != sql::Error::Kind::other) throw;
    throw Refusal(Refusal::Code::data_loss, "DATABASE_DAMAGED",
                  "the database is too damaged to go on with: stop the server, and run `pairgated "
                  "restore` with a backup",
                  {{"cause", error.what()}});
  }
}

}  // namespace pairgate::store
