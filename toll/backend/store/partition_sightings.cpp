// A batch of look-ups, or of new sightings, is one statement.
#include <map>

#include "postgres/array.hpp"
#include "postgres/partition.hpp"
#include "toll_store/postgres_store.hpp"
#include "toll_store/sightings.hpp"

namespace pairgate::toll::backend {
namespace {

using postgres::Array;
using postgres::Type;
using sql::Database;

// By message and slot, and then oldest first.
using Found = std::multimap<std::pair<Digest, Seconds>, Sighting>;

Found sightings_of(Database& database, std::uint32_t period, std::span<const Digest> messages) {
  Array tags(Type::integer);
  for (const Digest& message : messages) tags.add(tag_of(message));
  sql::Statement row(database, "SELECT message, slot, reader, time, plate, datagram FROM " +
                                   postgres::partition("sightings", period) +
                                   " WHERE tag = ANY(?) AND length(message) = 32 ORDER BY id");
  Found found;
  for (row.bind(tags.encoded()); row.next();) {
    const Sighting sighting{row.get<Digest>(0), row.integer(2), row.integer(3), row.text(4),
                            row.bytes(5)};
    found.emplace(std::pair(sighting.message, row.integer(1)), sighting);
  }
  return found;
}

std::vector<Sighting> in_slots(const Found& found, const Digest& message, Seconds first,
                               Seconds last) {
  std::vector<Sighting> sightings;
  const auto end = found.upper_bound({message, last});
  for (auto each = found.lower_bound({message, first}); each != end; ++each)
    sightings.push_back(each->second);
  return sightings;
}

bool has_seal_on(Database& database, std::uint32_t period) {
  return database.integer("SELECT count(*) FROM sealed WHERE period = ?", period) != 0;
}

class PartitionWriter final : public SightingStore::Writer {
 public:
  PartitionWriter(Database& database, std::uint32_t period, bool is_timed,
                  std::span<const Digest> expected)
      : database_(database),
        period_(period),
        is_timed_(is_timed),
        is_sealed_(has_seal_on(database, period)),
        known_(sightings_of(database, period, expected)) {}

  bool is_sealed() const override { return is_sealed_; }

  std::vector<Sighting> find(const Digest& message, Seconds interval) override {
    return in_slots(known_, message, slot_of(interval), slot_of(interval));
  }

  void add(const Sighting& sighting, Seconds interval) override {
    known_.emplace(std::pair(sighting.message, slot_of(interval)), sighting);
    slots_.add(slot_of(interval));
    tags_.add(tag_of(sighting.message));
    readers_.add(sighting.reader);
    times_.add(sighting.time);
    messages_.add(ByteView(sighting.message));
    plates_.add(std::string_view(sighting.plate));
    datagrams_.add(ByteView(sighting.datagram));
  }

  void commit() override {
    if (tags_.size() == 0) return;
    database_.run("INSERT INTO " + postgres::partition("sightings", period_) +
                      " (period, slot, tag, reader, time, message, plate, datagram)"
                      " SELECT ?, * FROM unnest(?, ?, ?, ?, ?, ?, ?)",
                  period_, slots_.encoded(), tags_.encoded(), readers_.encoded(), times_.encoded(),
                  messages_.encoded(), plates_.encoded(), datagrams_.encoded());
  }

 private:
  Seconds slot_of(Seconds interval) const { return is_timed_ ? interval : 0; }

  Database& database_;
  std::uint32_t period_;
  bool is_timed_;
  bool is_sealed_;
  Found known_;
  // The columns of what is new.
  Array slots_{Type::integer};
  Array tags_{Type::integer};
  Array readers_{Type::integer};
  Array times_{Type::integer};
  Array messages_{Type::bytes};
  Array plates_{Type::text};
  Array datagrams_{Type::bytes};
};

class PartitionSightings final : public SightingStore {
 public:
  PartitionSightings(Store& store, postgres::Pool& readers, std::uint32_t period, bool is_timed)
      : store_(store), readers_(readers), period_(period), is_timed_(is_timed) {}

  std::unique_ptr<Writer> writer(Transaction db, std::span<const Digest> expected) override {
    return std::make_unique<PartitionWriter>(db.database, period_, is_timed_, expected);
  }

  // As a writer, it comes after every upload that has begun.
  bool seal(Seconds now) override {
    if (is_sealed()) return true;
    store_.write(everything, [&](Transaction db) {
      db->run("INSERT INTO sealed VALUES (?, ?) ON CONFLICT DO NOTHING", period_, now);
    });
    return true;
  }

  bool is_sealed() override {
    Database database = readers_.borrow();
    return has_seal_on(database, period_);
  }

  std::vector<std::vector<Sighting>> find(std::span<const Digest> messages) override {
    Database database = readers_.borrow();
    const Found found = sightings_of(database, period_, messages);
    std::vector<std::vector<Sighting>> sightings;
    sightings.reserve(messages.size());
    for (const Digest& message : messages)
      sightings.push_back(in_slots(found, message, 0, INT64_MAX));
    return sightings;
  }

 private:
  Store& store_;
  postgres::Pool& readers_;
  std::uint32_t period_;
  bool is_timed_;
};

}  // namespace

std::shared_ptr<SightingStore> PostgresStore::sightings(std::uint32_t period, bool is_timed) {
  return std::make_shared<PartitionSightings>(*this, readers_, period, is_timed);
}

}  // namespace pairgate::toll::backend
