#include "toll_store/setback.hpp"

#include <chrono>
#include <set>

#include "base/packing.hpp"
#include "openssl/random.hpp"
#include "toll_store/caller_table.hpp"
#include "toll_store/queries.hpp"
#include "toll_store/readers.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

using Noted = JournalEntry::Kind;

constexpr int journal_batch = 5000;

// Never 0, and exact in JSON.
std::int64_t random_stamp() {
  std::array<std::uint8_t, 7> random{};
  openssl::fill_random(random);
  return stored(number_in(random) >> 4) + 1;
}

void for_each_noted(Journal& journal, Noted kind,
                    const std::function<void(const JournalEntry&)>& take) {
  for (Bytes after;;) {
    const std::vector<JournalEntry> batch = journal.list(kind, after, journal_batch);
    if (batch.empty()) return;
    for (const JournalEntry& each : batch) take(each);
    after = batch.back().key;
  }
}

void withdraw_credentials(Transaction db, Seconds now) {
  for_each_noted(*db.journal, Noted::credential, [&](const JournalEntry& entry) {
    if (entry.number == 0) return;
    Row names = db->query("DELETE FROM callers WHERE digest = ? RETURNING name", entry.key);
    for (const std::string& name : names.all(first_column<std::string>))
      report(db, {v1::FINDING_KIND_WITHDRAWAL, name, 0, 1, "its credential is revoked again"}, now);
  });
}

// Only a whole journal knows that none of these has been removed since.
void readmit_readers(Transaction db, Seconds now) {
  for_each_noted(*db.journal, Noted::credential, [&](const JournalEntry& entry) {
    if (entry.value.empty() || entry.key.size() != sizeof(Digest)) return;
    StoredCaller reader{text_of(entry.value), v1::ROLE_READER};
    std::ranges::copy(entry.key, reader.credential.digest.begin());
    if (!callers_like(db, reader).empty()) return;
    save_caller(db, reader);
    add_reader(db, reader.name);
    report(db, {v1::FINDING_KIND_READER, reader.name, 0, 1, "admitted again, from the journal"},
           now);
  });
}

void report_withdrawal(Transaction db, std::int64_t id, Seconds now) {
  const auto vehicle = find_vehicle(db, id);
  if (!vehicle) return;
  Finding finding{v1::FINDING_KIND_WITHDRAWAL, vehicle->unit.plate()};
  if (vehicle->lost_time != 0) {
    finding.detail = "its unit is lost again; any tokens that it surrendered since are not blocked";
  } else if (vehicle->end_time != 0) {
    finding.detail = "its enrolment has ended again";
  } else {
    finding.kind = v1::FINDING_KIND_ENROLMENT;
    finding.detail = "its code is used up again, by the unit that had used it";
  }
  report(db, finding, now);
}

void withdraw_from_vehicles(Transaction db, Seconds now) {
  std::set<Bytes> ended;
  for (const Noted kind : {Noted::ending, Noted::loss})
    for_each_noted(*db.journal, kind, [&](const JournalEntry& each) { ended.insert(each.key); });
  const std::int64_t last = last_vehicle_id(db);
  for (std::int64_t after = 0; after < last; after += journal_batch) {
    std::vector<std::int64_t> noted;
    Row row = db->query(
        "SELECT id, public_id, unit_digest FROM vehicles WHERE id > ? AND id <= ? ORDER BY id",
        after, after + journal_batch);
    while (row.next()) {
      if (ended.contains(row.bytes(1)) ||
          (row.is_null(2) && db.journal->find(Noted::unit, row.view(1))))
        noted.push_back(row.integer(0));
    }
    for (const std::int64_t id : noted) {
      if (apply_journal_to(db, id)) report_withdrawal(db, id, now);
    }
  }
}

// Those that were given out in the lost time may be on paper, and must not come to mean others. So
// the next is a round number, far past them. With no journal to remember an earlier leap from the
// same backup, the length of this one is left to chance.
std::int64_t number_to_skip_to(Transaction db, const Recovery& earlier, const Recovery& recovery) {
  std::int64_t last = earlier.last_number;
  std::int64_t step = 1'000'000;
  for (const char* table : {"entries", "cases"}) {
    Row row = db->query(fmt::format("SELECT max(id), count(*) FROM {}", table));
    row.next();
    last = std::max(last, row.integer(0));
    while (step < 10 * row.integer(1)) step *= 10;
  }
  if (const auto noted = db.journal ? db.journal->find(Noted::numbers) : std::nullopt)
    last = std::max(last, noted->number);
  const std::int64_t leaps = recovery.has_whole_journal ? 2 : 2 + recovery.epoch % 900;
  const std::int64_t number = (last / step + leaps) * step;
  db.for_journal->push_back({Noted::numbers, {}, {}, number});
  return number;
}

std::int64_t last_written(Snapshot db) {
  if (const std::int64_t written = db->integer("SELECT written FROM books")) return written;
  // The first release did not record it.
  return 1000 * std::max(db->integer("SELECT max(last_time) FROM readers"),
                         db->integer("SELECT max(time) FROM entries"
                                     " WHERE id = (SELECT max(id) FROM entries)"));
}

}  // namespace

std::int64_t real_milliseconds() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

bool has_whole_journal(Snapshot db, Journal* journal) {
  return journal != nullptr && db->dialect() == sql::Dialect::sqlite &&
         journal->is_whole_since(db->integer("SELECT journal FROM books"));
}

void adopt_journal(Transaction db) {
  if (!db.journal || db->dialect() != sql::Dialect::sqlite || has_whole_journal(db, db.journal))
    return;
  const std::int64_t stamp = random_stamp();
  if (db.journal->begin_again(stamp)) db->run("UPDATE books SET journal = ?", stamp);
}

void apply_journal(Transaction db, Seconds now) {
  if (!db.journal) return;
  withdraw_credentials(db, now);
  withdraw_from_vehicles(db, now);
}

void take_setback(Transaction db, const Setback& setback, Seconds now) {
  const Recovery earlier = last_recovery(db);
  const bool spares_books = setback.loss == Setback::Loss::sightings;
  // Books that were put back unseen may have been given a new journal since.
  const bool is_whole = setback.loss == Setback::Loss::books && has_whole_journal(db, db.journal);
  Recovery recovery{.epoch = random_stamp(),
                    .cause = setback.cause,
                    .begin_time = now,
                    .reached_milliseconds = setback.loss == Setback::Loss::books
                                                ? last_written(db)
                                                : setback.reached_milliseconds,
                    .noticed_milliseconds = real_milliseconds(),
                    .has_whole_journal = is_whole || spares_books,
                    .last_vehicle = last_vehicle_id(db),
                    .last_number = earlier.last_number};
  if (earlier.is_on()) {
    recovery.has_whole_journal = recovery.has_whole_journal && earlier.has_whole_journal;
    if (spares_books) {
      recovery.cause = earlier.cause + ", and " + setback.cause;
      recovery.reached_milliseconds = earlier.reached_milliseconds;
      recovery.noticed_milliseconds = earlier.noticed_milliseconds;
    }
  }
  if (!spares_books) recovery.last_number = number_to_skip_to(db, earlier, recovery);
  add_recovery(db, recovery);
  if (spares_books) return;
  apply_journal(db, now);
  if (is_whole) readmit_readers(db, now);
  hold_operators(db);
}

}  // namespace pairgate::toll::backend
