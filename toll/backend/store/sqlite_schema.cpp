#include "progress/tables.hpp"
#include "toll_store/schema.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr const char* books_version_1 = R"sql(
CREATE TABLE schedule (
  position INTEGER PRIMARY KEY, entry BLOB NOT NULL, signature BLOB NOT NULL,
  key_name TEXT NOT NULL, list_key BLOB NOT NULL) STRICT;
CREATE TABLE classes (
  period INTEGER, class INTEGER, price INTEGER NOT NULL, key_name TEXT NOT NULL,
  PRIMARY KEY (period, class)) STRICT, WITHOUT ROWID;
CREATE TABLE closed (period INTEGER PRIMARY KEY, time INTEGER NOT NULL) STRICT;

CREATE TABLE accounts (
  name TEXT PRIMARY KEY COLLATE NOCASE, holder TEXT NOT NULL, prepaid INTEGER NOT NULL,
  credit_limit INTEGER NOT NULL, balance INTEGER NOT NULL DEFAULT 0) STRICT, WITHOUT ROWID;
CREATE TABLE vehicles (
  id INTEGER PRIMARY KEY, plate TEXT NOT NULL, plate_key TEXT NOT NULL,
  account TEXT NOT NULL COLLATE NOCASE REFERENCES accounts, class TEXT NOT NULL,
  start_time INTEGER NOT NULL, end_time INTEGER NOT NULL DEFAULT 0,
  lost_time INTEGER NOT NULL DEFAULT 0, replaces INTEGER NOT NULL,
  code TEXT NOT NULL, code_digest BLOB NOT NULL UNIQUE, unit_digest BLOB UNIQUE,
  public_id BLOB NOT NULL, spot_secret BLOB NOT NULL) STRICT;
CREATE INDEX vehicles_by_plate ON vehicles (plate_key);
CREATE INDEX vehicles_by_account ON vehicles (account);

-- `deposit` is what was paid ahead, and `unpaid` counts the tokens for which nothing was. `good`,
-- `invalid` and the table of hits are kept from the driver until the bill is settled.
CREATE TABLE bills (
  id INTEGER PRIMARY KEY, vehicle INTEGER NOT NULL REFERENCES vehicles, period INTEGER NOT NULL,
  account TEXT NOT NULL COLLATE NOCASE, class INTEGER NOT NULL, state INTEGER NOT NULL DEFAULT 1,
  issued INTEGER NOT NULL DEFAULT 0, unpaid INTEGER NOT NULL DEFAULT 0,
  deposit INTEGER NOT NULL DEFAULT 0, cursor BLOB NOT NULL DEFAULT x'',
  returned INTEGER NOT NULL DEFAULT 0, good INTEGER NOT NULL DEFAULT 0,
  invalid INTEGER NOT NULL DEFAULT 0, seen INTEGER NOT NULL DEFAULT 0,
  refunded INTEGER NOT NULL DEFAULT 0, UNIQUE (vehicle, period)) STRICT;
CREATE INDEX bills_by_account ON bills (account, state);
CREATE INDEX bills_by_period ON bills (period, state);
CREATE TABLE totals (
  period INTEGER PRIMARY KEY, vehicles INTEGER NOT NULL, settled INTEGER NOT NULL,
  issued INTEGER NOT NULL, refunded INTEGER NOT NULL) STRICT;
CREATE TRIGGER bill_opened AFTER INSERT ON bills BEGIN
  INSERT INTO totals VALUES (new.period, 1, 0, 0, 0)
    ON CONFLICT DO UPDATE SET vehicles = vehicles + 1; END;
CREATE TRIGGER bill_changed AFTER UPDATE OF state, issued, refunded ON bills BEGIN
  UPDATE totals SET settled = settled + (new.state = 2) - (old.state = 2),
    issued = issued + new.issued - old.issued, refunded = refunded + new.refunded - old.refunded
    WHERE period = new.period; END;
CREATE TABLE issuances (
  bill INTEGER REFERENCES bills, first_index INTEGER, count INTEGER NOT NULL, digest BLOB NOT NULL,
  PRIMARY KEY (bill, first_index)) STRICT, WITHOUT ROWID;
CREATE TABLE hits (
  bill INTEGER NOT NULL REFERENCES bills, reader INTEGER NOT NULL, time INTEGER NOT NULL,
  evidence BLOB NOT NULL) STRICT;
CREATE INDEX hits_by_bill ON hits (bill);
CREATE TABLE blocked (
  period INTEGER, message BLOB, vehicle INTEGER NOT NULL REFERENCES vehicles,
  PRIMARY KEY (period, message)) STRICT, WITHOUT ROWID;
CREATE INDEX blocked_by_vehicle ON blocked (vehicle, period);

CREATE TABLE entries (
  id INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind INTEGER NOT NULL, period INTEGER NOT NULL,
  account TEXT NOT NULL COLLATE NOCASE, vehicle INTEGER NOT NULL, plate TEXT NOT NULL,
  reference TEXT NOT NULL, reason TEXT NOT NULL) STRICT;
CREATE INDEX entries_by_account ON entries (account);
CREATE UNIQUE INDEX entries_by_reference ON entries (kind, reference) WHERE reference != '';
CREATE TABLE postings (
  entry INTEGER REFERENCES entries, book TEXT, amount INTEGER NOT NULL,
  PRIMARY KEY (entry, book)) STRICT, WITHOUT ROWID;
CREATE TRIGGER entries_stay BEFORE DELETE ON entries BEGIN SELECT raise(ABORT, 'append only'); END;
CREATE TRIGGER entries_hold BEFORE UPDATE ON entries BEGIN SELECT raise(ABORT, 'append only'); END;
CREATE TRIGGER postings_stay BEFORE DELETE ON postings
  BEGIN SELECT raise(ABORT, 'append only'); END;
CREATE TRIGGER postings_hold BEFORE UPDATE ON postings
  BEGIN SELECT raise(ABORT, 'append only'); END;
CREATE TRIGGER books_lock BEFORE INSERT ON entries WHEN new.period IN (SELECT period FROM closed)
  BEGIN SELECT raise(ABORT, 'the period is closed'); END;
CREATE TABLE revenue (
  period INTEGER, day INTEGER, book TEXT, amount INTEGER NOT NULL,
  PRIMARY KEY (period, day, book)) STRICT, WITHOUT ROWID;

-- `subject` keeps one deed from opening two cases. `posted` is the part of the fine in the ledger.
CREATE TABLE cases (
  id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, state INTEGER NOT NULL DEFAULT 1,
  period INTEGER NOT NULL, plate TEXT NOT NULL, vehicle INTEGER NOT NULL,
  account TEXT NOT NULL COLLATE NOCASE, subject BLOB NOT NULL, open_time INTEGER NOT NULL,
  decide_time INTEGER NOT NULL DEFAULT 0, fine INTEGER NOT NULL, count INTEGER NOT NULL,
  posted INTEGER NOT NULL DEFAULT 0, objection TEXT NOT NULL DEFAULT '',
  reason TEXT NOT NULL DEFAULT '', purged INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE UNIQUE INDEX cases_by_subject ON cases (plate, kind, subject) WHERE state != 5;
CREATE INDEX cases_by_plate ON cases (plate);
CREATE INDEX cases_by_account ON cases (account);
CREATE INDEX cases_by_period ON cases (period, purged, state);
CREATE TABLE evidence (
  toll_case INTEGER NOT NULL REFERENCES cases, reader INTEGER NOT NULL, time INTEGER NOT NULL,
  item BLOB NOT NULL) STRICT;
CREATE INDEX evidence_by_case ON evidence (toll_case);
CREATE INDEX evidence_by_reader ON evidence (reader, time);
CREATE TABLE suspicions (
  plate TEXT NOT NULL, interval INTEGER NOT NULL, vehicle INTEGER NOT NULL, period INTEGER NOT NULL,
  reader INTEGER NOT NULL, time INTEGER NOT NULL, expire_time INTEGER NOT NULL, item BLOB NOT NULL,
  toll_case INTEGER NOT NULL DEFAULT 0, UNIQUE (plate, interval)) STRICT;
CREATE INDEX suspicions_by_reader ON suspicions (reader, time);
CREATE INDEX suspicions_by_expiry ON suspicions (expire_time);

CREATE TABLE callers (
  name TEXT PRIMARY KEY, role INTEGER NOT NULL, kind INTEGER NOT NULL, digest BLOB NOT NULL UNIQUE,
  expire_time INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE readers (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, last_time INTEGER NOT NULL DEFAULT 0,
  clock_offset INTEGER NOT NULL DEFAULT 0, backlog INTEGER NOT NULL DEFAULT 0,
  records INTEGER NOT NULL DEFAULT 0, missing INTEGER NOT NULL DEFAULT 0,
  discarded INTEGER NOT NULL DEFAULT 0, quarantine TEXT NOT NULL DEFAULT '',
  recent BLOB NOT NULL DEFAULT x'') STRICT;
CREATE TABLE queues (
  reader INTEGER REFERENCES readers, queue BLOB, sequence INTEGER NOT NULL, junk INTEGER NOT NULL,
  PRIMARY KEY (reader, queue)) STRICT, WITHOUT ROWID;
CREATE TABLE voids (
  reader INTEGER REFERENCES readers, start_time INTEGER, end_time INTEGER,
  PRIMARY KEY (reader, start_time, end_time)) STRICT, WITHOUT ROWID;
CREATE TABLE traffic (
  period INTEGER, hour INTEGER, passages INTEGER NOT NULL, sightings INTEGER NOT NULL,
  suspicions INTEGER NOT NULL, PRIMARY KEY (period, hour)) STRICT, WITHOUT ROWID;
)sql";

constexpr auto books_version_2 = progress::script<progress::sqlite_tables>(R"sql(
-- `written` is the time of the last write, in milliseconds. `journal` is the stamp of the journal
-- that has been kept since. `old_codes` is an OldCodes.
CREATE TABLE books (
  written INTEGER NOT NULL, journal INTEGER NOT NULL, old_codes INTEGER NOT NULL) STRICT;
INSERT INTO books SELECT 0, 0, 2 * count(*) FROM (SELECT 1 FROM vehicles LIMIT 1) any_one;
-- The newest sighting in each period's file.
CREATE TABLE road (period INTEGER PRIMARY KEY, id INTEGER NOT NULL, tag INTEGER NOT NULL) STRICT;
CREATE TABLE recoveries (
  id INTEGER PRIMARY KEY, epoch INTEGER NOT NULL, cause TEXT NOT NULL, begin_time INTEGER NOT NULL,
  end_time INTEGER NOT NULL, reached INTEGER NOT NULL, whole_journal INTEGER NOT NULL,
  last_vehicle INTEGER NOT NULL, last_number INTEGER NOT NULL, noticed INTEGER NOT NULL) STRICT;
CREATE TABLE findings (
  id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, subject TEXT NOT NULL, period INTEGER NOT NULL,
  count INTEGER NOT NULL, detail TEXT NOT NULL, time INTEGER NOT NULL,
  UNIQUE (kind, subject, period)) STRICT;
CREATE TABLE heard (party INTEGER, number INTEGER, PRIMARY KEY (party, number)) STRICT, WITHOUT ROWID;

-- A fingerprint covers what nothing else in the books repeats. It is 0 or NULL until it is taken.
ALTER TABLE vehicles ADD COLUMN fingerprint INTEGER NOT NULL DEFAULT 0;
ALTER TABLE bills ADD COLUMN fingerprint INTEGER;
UPDATE bills SET fingerprint = vehicle + period + class + state + issued + unpaid + deposit + refunded
  WHERE returned = 0 AND state != 2;
ALTER TABLE callers ADD COLUMN is_held INTEGER NOT NULL DEFAULT 0;

-- `admission` rises with each change to its credential. `admission_epoch` is set if an operator made
-- that.
ALTER TABLE readers ADD COLUMN admission INTEGER NOT NULL DEFAULT 0;
ALTER TABLE readers ADD COLUMN admission_epoch INTEGER NOT NULL DEFAULT 0;
CREATE TABLE runs (
  reader INTEGER REFERENCES readers, run INTEGER, queue BLOB NOT NULL, sequence INTEGER NOT NULL,
  PRIMARY KEY (reader, run)) STRICT, WITHOUT ROWID;
CREATE TABLE held_passages (
  id INTEGER PRIMARY KEY, plate TEXT NOT NULL, period INTEGER NOT NULL, reader TEXT NOT NULL,
  record BLOB NOT NULL) STRICT;
CREATE INDEX held_passages_by_plate ON held_passages (plate, id);
-- For receipts, and for the comparison with pairgated's record.
CREATE INDEX vehicles_by_public_id ON vehicles (public_id);
ALTER TABLE issuances ADD COLUMN request_id BLOB NOT NULL DEFAULT x'';
CREATE TABLE attachments (vehicle INTEGER PRIMARY KEY, time INTEGER NOT NULL) STRICT;
CREATE TABLE strays (
  unit BLOB, request_id BLOB, period INTEGER NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (unit, request_id)) STRICT, WITHOUT ROWID;
CREATE TABLE compared (
  period INTEGER PRIMARY KEY, epoch INTEGER NOT NULL, entries INTEGER NOT NULL) STRICT;
)sql");

constexpr std::array books_migrations{books_version_1, books_version_2.data()};

// Evidence is appended, and only the small rows of `sightings` land at random. In time-bound their
// slot is the interval, so they too land near the end.
constexpr std::array sightings_migrations{R"sql(
CREATE TABLE broadcasts (
  id INTEGER PRIMARY KEY, message BLOB NOT NULL, reader INTEGER NOT NULL, time INTEGER NOT NULL,
  plate TEXT NOT NULL, datagram BLOB NOT NULL) STRICT;
CREATE TABLE sightings (
  slot INTEGER, tag INTEGER, id INTEGER, PRIMARY KEY (slot, tag, id)) STRICT, WITHOUT ROWID;
CREATE TABLE sealed (time INTEGER NOT NULL) STRICT;
)sql"};

}  // namespace

const sql::Schema books_schema{books_id, books_migrations, true};
const sql::Schema sightings_schema{0x50475453, sightings_migrations};  // "PGTS"

}  // namespace pairgate::toll::backend
