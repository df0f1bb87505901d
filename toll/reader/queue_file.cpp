#include "reader/queue_file.hpp"

#include <functional>
#include <optional>

#include "base/files.hpp"
#include "sqlite/checksums.hpp"
#include "sqlite/durable.hpp"

namespace pairgate::toll::reader {
namespace {

constexpr std::array queue_migrations{R"(
CREATE TABLE reader (queue_id BLOB NOT NULL, junk INTEGER NOT NULL) STRICT;
INSERT INTO reader VALUES (randomblob(16), 0);
CREATE TABLE schedule (encoding BLOB NOT NULL) STRICT;
INSERT INTO schedule VALUES (x'');
CREATE TABLE records (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  sends_plate INTEGER NOT NULL,
  plate_key TEXT NOT NULL,
  plate BLOB NOT NULL,
  record BLOB NOT NULL
) STRICT;
CREATE INDEX records_by_key ON records (plate_key);
)",
                                      R"(
-- A record belongs to the last run that began by its number. Run 0 is the queue itself.
CREATE TABLE runs (first_sequence INTEGER PRIMARY KEY, id INTEGER NOT NULL) STRICT;
INSERT INTO runs VALUES (1, 0);
-- Those past `acknowledged` are to be sent again.
CREATE TABLE kept (
  sequence INTEGER PRIMARY KEY, keep_until INTEGER NOT NULL, record BLOB NOT NULL) STRICT;
CREATE INDEX kept_by_time ON kept (keep_until);
CREATE TABLE server (
  name TEXT NOT NULL, epoch INTEGER NOT NULL, acknowledged INTEGER NOT NULL,
  others_sequence INTEGER NOT NULL, admission BLOB NOT NULL) STRICT;
INSERT INTO server VALUES ('', 0, 0, 0, x'');
-- Those that this folder has made. `life` is the longest that one can have left.
CREATE TABLE plate_keys (
  name TEXT PRIMARY KEY, expiry INTEGER NOT NULL, life INTEGER NOT NULL) STRICT, WITHOUT ROWID;
)"};
const sql::Schema queue_schema{0x50475452, queue_migrations};  // "PGTR"

void remove_files(const std::filesystem::path& file, std::span<const char* const> suffixes) {
  for (const char* suffix : suffixes) std::filesystem::remove(file.string() + suffix);
}

class Salvage {
 public:
  using Take = std::function<void(const sql::Statement&)>;

  Salvage(sql::Database& old, sql::Database& fresh) : old_(old), fresh_(fresh) {}

  void run() {
    rows("SELECT encoding FROM schedule", [&](const sql::Statement& row) {
      fresh_.run("UPDATE schedule SET encoding = ?", row.view(0));
    });
    // What is kept is sent again from the start, which does no harm.
    rows("SELECT name, epoch, admission FROM server", [&](const sql::Statement& row) {
      fresh_.run("UPDATE server SET name = ?, epoch = ?, admission = ?", row.text(0),
                 row.integer(1), row.view(2));
    });
    rows("SELECT * FROM plate_keys", [&](const sql::Statement& row) {
      fresh_.run("INSERT OR IGNORE INTO plate_keys VALUES (?, ?, ?)", row.text(0), row.integer(1),
                 row.integer(2));
    });
    numbered_rows("records", [&](const sql::Statement& row) {
      fresh_.run("INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, ?)", row.integer(0),
                 row.integer(1), row.text(2), row.view(3), row.view(4));
    });
    if (save_numbering()) {
      numbered_rows("kept", [&](const sql::Statement& row) {
        fresh_.run("INSERT OR IGNORE INTO kept VALUES (?, ?, ?)", row.integer(0), row.integer(1),
                   row.view(2));
      });
    } else {
      // The server cannot tell these from new ones, so what it has had already is not sent again.
      fresh_.execute(
          "DELETE FROM runs; UPDATE reader SET queue_id = randomblob(16), junk = 0;"
          "INSERT INTO runs SELECT coalesce(min(sequence), 1), random() | 1 FROM records");
    }
  }

 private:
  // False if the old file could not give them all. A failure of the new one is not caught.
  bool rows(const std::string& query, const Take& take) {
    std::optional<sql::Statement> row;
    for (;; take(*row)) {
      try {
        if (!row) row.emplace(old_, query);
        if (!row->next()) return true;
      } catch (const sql::Error&) {
        return false;
      }
    }
  }

  // Whether it is known under which ids the records were numbered.
  bool save_numbering() {
    bool has_id = false;
    rows("SELECT queue_id, junk FROM reader", [&](const sql::Statement& row) {
      fresh_.run("UPDATE reader SET queue_id = ?, junk = ?", row.view(0), row.integer(1));
      has_id = true;
    });
    rows("SELECT seq FROM sqlite_sequence", [&](const sql::Statement& row) {
      fresh_.run("UPDATE server SET others_sequence = ?", row.integer(0));
    });
    bool has_runs = false;  // a file from the first release has only run 0
    rows("PRAGMA user_version", [&](const sql::Statement& row) { has_runs = row.integer(0) > 1; });
    if (!has_id || !has_runs) return has_id;
    return rows("SELECT * FROM runs", [&](const sql::Statement& row) {
      fresh_.run("INSERT OR REPLACE INTO runs VALUES (?, ?)", row.integer(0), row.integer(1));
    });
  }

  // At a bad page, it searches for the next number from which rows can be read.
  void numbered_rows(const std::string& table, const Take& take) {
    const auto after = [&](std::int64_t sequence) {
      return "SELECT * FROM " + table + " WHERE sequence > " + std::to_string(sequence) +
             " ORDER BY sequence";
    };
    const auto is_readable = [&](std::int64_t sequence) {
      return rows(after(sequence) + " LIMIT 1", [](const sql::Statement& /*row*/) {});
    };
    std::int64_t last = 0;
    const auto take_and_note = [&](const sql::Statement& row) {
      take(row);
      last = std::max(last, row.integer(0));
    };
    while (!rows(after(last), take_and_note)) {
      std::int64_t bad = last;
      std::int64_t step = 1;
      for (; !is_readable(bad + step); bad += step, step *= 2) {
        if (step >> 48 != 0 || last >> 61 != 0) return;
      }
      for (last = bad + step; last - bad > 1;) {
        const std::int64_t middle = bad + (last - bad) / 2;
        (is_readable(middle) ? last : bad) = middle;
      }
    }
  }

  sql::Database& old_;
  sql::Database& fresh_;
};

}  // namespace

sql::Database open_queue_file(const std::filesystem::path& file) {
  if (sql::is_blank(file) && !sql::is_blank(file.string() + "-wal"))
    throw sql::Error(sql::Error::Kind::corrupt, "only its log is left");
  sql::Database database = sql::open_database(file, queue_schema);
  try {
    if (!sql::has_checksums(database)) sql::rewrite_with_checksums(database);
  } catch (const sql::Error& error) {
    // Uploading makes room, and the next start tries again.
    if (error.kind() != sql::Error::Kind::full) throw;
  }
  return database;
}

std::int64_t salvage_queue_file(const std::filesystem::path& file) {
  const std::filesystem::path draft = file.string() + ".partial";
  remove_files(draft, sql::file_suffixes);
  std::int64_t saved = 0;
  {
    sql::Database fresh = sql::open_database(draft, queue_schema, sql::Journal::rollback);
    std::optional<sql::Database> old;
    try {
      if (!sql::is_blank(file)) old.emplace(sql::open_sqlite(file));
    } catch (const sql::Error& error) {
      if (error.kind() != sql::Error::Kind::corrupt) throw;
    }
    sql::Transaction transaction(fresh, sql::Access::write);
    if (old) Salvage(*old, fresh).run();
    saved = fresh.integer("SELECT count(*) FROM records");
    transaction.commit();
  }
  remove_files(file, std::span(sql::file_suffixes).subspan(1));
  std::filesystem::rename(draft, file);
  sync_folder(std::filesystem::absolute(file).parent_path());
  return saved;
}

}  // namespace pairgate::toll::reader
