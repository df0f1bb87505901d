#include "toll_store/journal.hpp"

#include "base/files.hpp"
#include "base/hex.hpp"
#include "sqlite/durable.hpp"
#include "telemetry/log.hpp"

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

void insert_noted(sql::Database& database, const JournalEntry& entry) {
  database.run("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", entry.kind, entry.key,
               entry.value, entry.number);
}

JournalEntry read_journal_entry(const sql::Statement& row) {
  JournalEntry entry;
  row.read(entry.kind, entry.key, entry.value, entry.number);
  return entry;
}

}  // namespace

Journal::Journal(const std::filesystem::path& file)
    : proof_(file.string() + "-whole"),
      database_(std::make_unique<sql::Database>(open_journal(file))) {}

Journal::~Journal() = default;

std::filesystem::path Journal::file_in(const std::filesystem::path& state, ByteView id) {
  return state / "journals" / (to_hex(id) + ".db");
}

void Journal::branch(const std::filesystem::path& file) {
  const std::scoped_lock lock(mutex_);
  sql::back_up(*database_, file);
  std::filesystem::remove(proof_);
}

bool Journal::is_whole_since(std::int64_t stamp) try {
  const auto own = find(JournalEntry::Kind::stamp);
  return own && own->number == stamp && std::filesystem::exists(proof_);
} catch (const std::runtime_error&) {
  return false;
}

bool Journal::begin_again(std::int64_t stamp) try {
  const std::scoped_lock lock(mutex_);
  sql::Transaction transaction(*database_, sql::Access::write);
  // Such a reader may have been removed while the books were elsewhere.
  database_->run("DELETE FROM entries WHERE kind = ? AND number = 0",
                 JournalEntry::Kind::credential);
  insert_noted(*database_, {JournalEntry::Kind::stamp, {}, {}, stamp});
  transaction.commit();
  write_private(proof_, "", Existing::replace);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

void Journal::add(std::span<const JournalEntry> entries) try {
  const std::scoped_lock lock(mutex_);
  sql::Transaction transaction(*database_, sql::Access::write);
  for (const JournalEntry& each : entries) insert_noted(*database_, each);
  transaction.commit();
} catch (const sql::Error& error) {
  log(telemetry::Level::error, "the journal cannot be written", {{"cause", error.what()}});
  std::error_code if_missing;
  std::filesystem::remove(proof_, if_missing);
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
