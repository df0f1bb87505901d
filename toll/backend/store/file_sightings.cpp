#include <mutex>

#include "toll_store/schema.hpp"
#include "toll_store/sightings.hpp"

namespace pairgate::toll::backend {
namespace {

using sql::Database;
using sql::Statement;

constexpr const char* find_in_slot =
    "SELECT reader, time, plate, datagram FROM sightings JOIN broadcasts USING (id)"
    " WHERE tag = ?1 AND message = ?2 AND slot = ?3 ORDER BY sightings.id";
constexpr const char* find_anywhere =
    "SELECT reader, time, plate, datagram FROM sightings INDEXED BY sightings_by_tag"
    " JOIN broadcasts USING (id) WHERE tag = ?1 AND message = ?2 AND slot >= ?3 ORDER BY slot, id";

std::vector<Sighting> rows_of(Statement& rows, const Digest& message, Seconds slot) {
  return rows.bind(tag_of(message), message, slot).all([&](const Statement& row) {
    return Sighting{message, row.integer(0), row.integer(1), row.text(2), row.bytes(3)};
  });
}

bool has_seal(Database& file) { return file.integer("SELECT count(*) FROM sealed") != 0; }

class FileWriter final : public SightingStore::Writer {
 public:
  FileWriter(Database& books, Database& file, std::mutex& mutex, std::uint32_t period,
             bool is_timed)
      : books_(books),
        file_(file),
        period_(period),
        lock_(mutex),
        transaction_(file, sql::Access::write),
        find_(file, find_in_slot),
        append_(file, "INSERT INTO broadcasts VALUES (NULL, ?, ?, ?, ?, ?)"),
        index_(file, "INSERT INTO sightings VALUES (?, ?, last_insert_rowid())"),
        is_timed_(is_timed),
        is_sealed_(has_seal(file)) {}

  bool is_sealed() const override { return is_sealed_; }

  std::vector<Sighting> find(const Digest& message, Seconds interval) override {
    return rows_of(find_, message, is_timed_ ? interval : 0);
  }

  void add(const Sighting& sighting, Seconds interval) override {
    append_.run(sighting.message, sighting.reader, sighting.time, sighting.plate,
                sighting.datagram);
    index_.run(is_timed_ ? interval : 0, tag_of(sighting.message));
    has_added_ = true;
  }

  void commit() override {
    transaction_.commit();
    if (has_added_) record_newest_sighting(books_, file_, period_);
  }

 private:
  Database& books_;
  Database& file_;
  std::uint32_t period_;
  std::scoped_lock<std::mutex> lock_;
  sql::Transaction transaction_;
  Statement find_;
  Statement append_;
  Statement index_;
  bool is_timed_;
  bool is_sealed_;
  bool has_added_ = false;
};

class FileSightings final : public SightingStore {
 public:
  FileSightings(const std::filesystem::path& file, std::uint32_t period, bool is_timed)
      : database_(open_sightings_file(file)), period_(period), is_timed_(is_timed) {
    // Sorting for the index must spill to disk, or memory would grow with the traffic.
    database_.execute(
        "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 16384; PRAGMA temp_store = FILE;"
        "PRAGMA journal_size_limit = 134217728");
  }

  std::unique_ptr<Writer> writer(Transaction db, std::span<const Digest> /*expected*/) override {
    return std::make_unique<FileWriter>(db.database, database_, mutex_, period_, is_timed_);
  }

  bool seal(Seconds now) override {
    const std::unique_lock sealing(sealing_, std::chrono::milliseconds(500));
    if (!sealing) return false;
    if (is_sealed_) return true;
    const std::scoped_lock lock(mutex_);
    sql::Transaction transaction(database_, sql::Access::write);
    if (!has_seal(database_)) {
      // A return hides its interval.
      if (is_timed_) database_.execute("CREATE INDEX sightings_by_tag ON sightings (tag)");
      database_.run("INSERT INTO sealed VALUES (?)", now);
    }
    transaction.commit();
    is_sealed_ = true;
    return true;
  }

  bool is_sealed() override {
    const std::scoped_lock lock(mutex_);
    return has_seal(database_);
  }

  std::vector<std::vector<Sighting>> find(std::span<const Digest> messages) override {
    const std::scoped_lock lock(mutex_);
    const sql::Transaction moment(database_, sql::Access::read);
    Statement rows(database_, is_timed_ ? find_anywhere : find_in_slot);
    std::vector<std::vector<Sighting>> found;
    found.reserve(messages.size());
    for (const Digest& message : messages) found.push_back(rows_of(rows, message, 0));
    return found;
  }

 private:
  Database database_;
  std::uint32_t period_;
  bool is_timed_;
  std::mutex mutex_;
  std::timed_mutex sealing_;
  bool is_sealed_ = false;  // guarded by sealing_
};

}  // namespace

Database open_sightings_file(const std::filesystem::path& file) {
  // An empty one in its place would refund every false return.
  if (sql::is_blank(file))
    throw sql::Error(sql::Error::Kind::other, file.string() + " is missing or empty");
  return sql::open_database(file, sightings_schema);
}

void record_newest_sighting(Database& books, Database& file, std::uint32_t period) {
  Statement newest(file, "SELECT id, message FROM broadcasts ORDER BY id DESC LIMIT 1");
  const bool has_any = newest.next();
  books.run("INSERT OR REPLACE INTO road VALUES (?, ?, ?)", period, has_any ? newest.integer(0) : 0,
            has_any ? tag_of(newest.get<Digest>(1)) : 0);
}

bool has_recorded_sighting(Database& books, Database& file, std::uint32_t period) {
  Statement recorded = books.query("SELECT id, tag FROM road WHERE period = ? AND id != 0", period);
  if (!recorded.next()) return true;
  Statement found = file.query("SELECT message FROM broadcasts WHERE id = ?", recorded.integer(0));
  return found.next() && tag_of(found.get<Digest>(0)) == recorded.integer(1);
}

std::unique_ptr<SightingStore> file_sightings(const std::filesystem::path& file,
                                              std::uint32_t period, bool is_timed) {
  return std::make_unique<FileSightings>(file, period, is_timed);
}

}  // namespace pairgate::toll::backend
