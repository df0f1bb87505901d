#include "backend/road.hpp"

#include <algorithm>

#include "backend/schema.hpp"

namespace pairgate::toll::backend {
namespace {

using storage::Statement;
using storage::Transaction;

constexpr const char* find_in_slot =
    "SELECT reader, time, plate, datagram FROM sightings JOIN broadcasts USING (id)"
    " WHERE tag = ?1 AND message = ?2 AND slot = ?3 ORDER BY sightings.id";
constexpr const char* find_anywhere =
    "SELECT reader, time, plate, datagram FROM sightings INDEXED BY sightings_by_tag"
    " JOIN broadcasts USING (id) WHERE tag = ?1 AND message = ?2 AND slot >= ?3 ORDER BY slot, id";

std::int64_t tag_of(const Digest& message) {
  std::uint64_t tag = 0;
  for (const std::uint8_t byte : std::span(message).first(sizeof tag)) tag = tag << 8 | byte;
  return static_cast<std::int64_t>(tag);
}

std::vector<Sighting> rows_of(Statement& rows, const Digest& message, Seconds slot) {
  std::vector<Sighting> found;
  rows.bind(tag_of(message), message, slot);
  while (rows.next())
    found.push_back({message, rows.integer(0), rows.integer(1), rows.text(2), rows.bytes(3)});
  return found;
}

storage::Database open_existing(const std::filesystem::path& file) {
  // An empty one in its place would refund every false return.
  if (storage::is_blank(file))
    throw storage::Error(storage::Error::Kind::other, file.string() + " is missing or empty");
  return storage::open_database(file, road_schema);
}

}  // namespace

void Road::create(const std::filesystem::path& file) { storage::open_database(file, road_schema); }

Road::Road(const std::filesystem::path& file, bool is_timed)
    : database_(open_existing(file)), is_timed_(is_timed) {
  // Sorting for the index must spill to disk, or memory would grow with the traffic.
  database_.execute(
      "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 16384; PRAGMA temp_store = FILE;"
      "PRAGMA journal_size_limit = 134217728");
}

bool Road::has_seal() { return database_.integer("SELECT count(*) FROM sealed") != 0; }

bool Road::is_sealed() {
  const std::scoped_lock lock(mutex_);
  return has_seal();
}

Road::Writer::Writer(Road& road)
    : road_(road),
      lock_(road.mutex_),
      transaction_(road.database_, Transaction::Kind::write),
      find_(road.database_, find_in_slot),
      append_(road.database_, "INSERT INTO broadcasts VALUES (NULL, ?, ?, ?, ?, ?)"),
      index_(road.database_, "INSERT INTO sightings VALUES (?, ?, last_insert_rowid())"),
      is_sealed_(road.has_seal()) {}

std::vector<Sighting> Road::Writer::find(const Digest& message, Seconds interval) {
  return rows_of(find_, message, road_.is_timed_ ? interval : 0);
}

void Road::Writer::add(const Sighting& sighting, Seconds interval) {
  append_.run(sighting.message, sighting.reader, sighting.time, sighting.plate, sighting.datagram);
  index_.run(road_.is_timed_ ? interval : 0, tag_of(sighting.message));
}

bool Road::seal(Seconds now) {
  const std::unique_lock sealing(sealing_, std::chrono::milliseconds(500));
  if (!sealing) return false;
  if (is_sealed_) return true;
  const std::scoped_lock lock(mutex_);
  Transaction transaction(database_, Transaction::Kind::write);
  if (!has_seal()) {
    // A return hides its interval.
    if (is_timed_) database_.execute("CREATE INDEX sightings_by_tag ON sightings (tag)");
    database_.run("INSERT INTO sealed VALUES (?)", now);
  }
  transaction.commit();
  is_sealed_ = true;
  return true;
}

std::vector<std::vector<Sighting>> Road::find(std::span<const Digest> messages) {
  const std::scoped_lock lock(mutex_);
  const Transaction moment(database_, Transaction::Kind::read);
  Statement rows(database_, is_timed_ ? find_anywhere : find_in_slot);
  std::vector<std::vector<Sighting>> found;
  found.reserve(messages.size());
  for (const Digest& message : messages) found.push_back(rows_of(rows, message, 0));
  return found;
}

}  // namespace pairgate::toll::backend
