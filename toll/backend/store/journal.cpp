#include "toll_store/journal.hpp"

#include "sqlite/durable.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::array journal_migrations{R"sql(
CREATE TABLE entries (
  kind INTEGER, key BLOB, value BLOB NOT NULL, number INTEGER NOT NULL,
  PRIMARY KEY (kind, key)) STRICT, WITHOUT ROWID;
)sql"};
const sql::Schema journal_schema{0x5047544a, journal_migrations};  // "PGTJ"

sql::Database open_journal(const std::filesystem::path& file) {
  try {
    sql::Database database = sql::open_database(file, journal_schema);
    sql::check_integrity(database);
    return database;
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
  } catch (const sql::WrongSchema&) {
    if (!sql::is_blank(file)) throw;
  }
  for (const char* suffix : sql::file_suffixes) {
    std::error_code if_missing;
    std::filesystem::rename(file.string() + suffix, file.string() + ".damaged" + suffix,
                            if_missing);
  }
  return sql::open_database(file, journal_schema);
}

JournalEntry read_journal_entry(const sql::Statement& row) {
  JournalEntry entry;
  row.read(entry.kind, entry.key, entry.value, entry.number);
  return entry;
}

}  // namespace

Journal::Journal(const std::filesystem::path& file)
    : database_(std::make_unique<sql::Database>(open_journal(file))) {}

Journal::~Journal() = default;

void Journal::add(std::span<const JournalEntry> entries) {
  const std::scoped_lock lock(mutex_);
  sql::Transaction transaction(*database_, sql::Access::write);
  for (const JournalEntry& each : entries) {
    database_->run("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", each.kind, each.key,
                   each.value, each.number);
  }
  transaction.commit();
}

std::optional<JournalEntry> Journal::find(JournalEntry::Kind kind, ByteView key) {
  const std::scoped_lock lock(mutex_);
  return database_->query("SELECT * FROM entries WHERE kind = ? AND key = ?", kind, key)
      .first(read_journal_entry);
}

std::vector<JournalEntry> Journal::list(JournalEntry::Kind kind, ByteView after, int most) {
  const std::scoped_lock lock(mutex_);
  return database_
      ->query("SELECT * FROM entries WHERE kind = ? AND key > ? ORDER BY key LIMIT ?", kind, after,
              most)
      .all(read_journal_entry);
}

}  // namespace pairgate::toll::backend
