// The tables of sqlite_schema.cpp, on PostgreSQL. One schema holds the books and every period's
// sightings.
#include <array>

#include "progress/tables.hpp"
#include "toll_store/postgres_store.hpp"
#include "toll_store/schema.hpp"

namespace pairgate::toll::backend {
namespace {

// Under the collation "C", text sorts by its bytes and lower() changes only ASCII, as in SQLite.
constexpr const char* postgres_version_1 = R"sql(
CREATE TABLE schedule (
  position BIGINT PRIMARY KEY, entry BYTEA NOT NULL, signature BYTEA NOT NULL,
  key_name TEXT NOT NULL, list_key BYTEA NOT NULL);
CREATE TABLE classes (
  period BIGINT, class BIGINT, price BIGINT NOT NULL, key_name TEXT NOT NULL,
  PRIMARY KEY (period, class));
CREATE TABLE closed (period BIGINT PRIMARY KEY, time BIGINT NOT NULL);

CREATE TABLE accounts (
  name TEXT COLLATE "C" PRIMARY KEY, holder TEXT COLLATE "C" NOT NULL, prepaid BIGINT NOT NULL,
  credit_limit BIGINT NOT NULL, balance BIGINT NOT NULL DEFAULT 0);
CREATE UNIQUE INDEX accounts_in_any_case ON accounts (lower(name));
CREATE TABLE vehicles (
  id BIGINT PRIMARY KEY, plate TEXT NOT NULL, plate_key TEXT COLLATE "C" NOT NULL,
  account TEXT COLLATE "C" NOT NULL REFERENCES accounts, class TEXT NOT NULL,
  start_time BIGINT NOT NULL, end_time BIGINT NOT NULL DEFAULT 0,
  lost_time BIGINT NOT NULL DEFAULT 0, replaces BIGINT NOT NULL,
  code TEXT NOT NULL, code_digest BYTEA NOT NULL UNIQUE, unit_digest BYTEA UNIQUE,
  public_id BYTEA NOT NULL, spot_secret BYTEA NOT NULL);
CREATE INDEX vehicles_by_plate ON vehicles (plate_key, id);
CREATE INDEX vehicles_by_account ON vehicles (account, id);

CREATE TABLE bills (
  id BIGINT PRIMARY KEY, vehicle BIGINT NOT NULL REFERENCES vehicles, period BIGINT NOT NULL,
  account TEXT COLLATE "C" NOT NULL, class BIGINT NOT NULL, state BIGINT NOT NULL DEFAULT 1,
  issued BIGINT NOT NULL DEFAULT 0, unpaid BIGINT NOT NULL DEFAULT 0,
  deposit BIGINT NOT NULL DEFAULT 0, cursor BYTEA NOT NULL DEFAULT '',
  returned BIGINT NOT NULL DEFAULT 0, good BIGINT NOT NULL DEFAULT 0,
  invalid BIGINT NOT NULL DEFAULT 0, seen BIGINT NOT NULL DEFAULT 0,
  refunded BIGINT NOT NULL DEFAULT 0, UNIQUE (vehicle, period));
CREATE INDEX bills_by_account ON bills (account, state);
CREATE INDEX bills_by_period ON bills (period, state);
CREATE TABLE totals (
  period BIGINT PRIMARY KEY, vehicles BIGINT NOT NULL, settled BIGINT NOT NULL,
  issued BIGINT NOT NULL, refunded BIGINT NOT NULL);
CREATE FUNCTION count_bill() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  IF tg_op = 'INSERT' THEN
    INSERT INTO totals VALUES (new.period, 1, 0, 0, 0)
      ON CONFLICT (period) DO UPDATE SET vehicles = totals.vehicles + 1;
  ELSE
    UPDATE totals SET settled = settled + (new.state = 2)::int - (old.state = 2)::int,
      issued = issued + new.issued - old.issued, refunded = refunded + new.refunded - old.refunded
      WHERE period = new.period;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER bill_counted AFTER INSERT OR UPDATE OF state, issued, refunded ON bills
  FOR EACH ROW EXECUTE FUNCTION count_bill();
CREATE TABLE issuances (
  bill BIGINT REFERENCES bills, first_index BIGINT, count BIGINT NOT NULL, digest BYTEA NOT NULL,
  PRIMARY KEY (bill, first_index));
CREATE TABLE hits (
  bill BIGINT NOT NULL REFERENCES bills, reader BIGINT NOT NULL, time BIGINT NOT NULL,
  evidence BYTEA NOT NULL);
CREATE INDEX hits_by_bill ON hits (bill);
CREATE TABLE blocked (
  period BIGINT, message BYTEA, vehicle BIGINT NOT NULL REFERENCES vehicles,
  PRIMARY KEY (period, message));
CREATE INDEX blocked_by_vehicle ON blocked (vehicle, period);

CREATE TABLE entries (
  id BIGINT PRIMARY KEY, time BIGINT NOT NULL, kind BIGINT NOT NULL, period BIGINT NOT NULL,
  account TEXT COLLATE "C" NOT NULL, vehicle BIGINT NOT NULL, plate TEXT NOT NULL,
  reference TEXT COLLATE "C" NOT NULL, reason TEXT NOT NULL);
CREATE INDEX entries_by_account ON entries (account, id);
CREATE INDEX entries_by_period ON entries (period, id);
CREATE UNIQUE INDEX entries_by_reference ON entries (kind, reference) WHERE reference != '';
CREATE TABLE postings (
  entry BIGINT REFERENCES entries, book TEXT COLLATE "C", amount BIGINT NOT NULL,
  PRIMARY KEY (entry, book));
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE 'append only'; END $$;
CREATE TRIGGER entries_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON entries
  EXECUTE FUNCTION refuse();
CREATE TRIGGER postings_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON postings
  EXECUTE FUNCTION refuse();
CREATE FUNCTION refuse_if_closed() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  IF EXISTS (SELECT FROM closed WHERE period = new.period) THEN RAISE 'the period is closed'; END IF;
  RETURN new;
END $$;
CREATE TRIGGER books_lock BEFORE INSERT ON entries FOR EACH ROW EXECUTE FUNCTION refuse_if_closed();
CREATE TABLE revenue (
  period BIGINT, day BIGINT, book TEXT COLLATE "C", amount BIGINT NOT NULL,
  PRIMARY KEY (period, day, book));

CREATE TABLE cases (
  id BIGINT PRIMARY KEY, kind BIGINT NOT NULL, state BIGINT NOT NULL DEFAULT 1,
  period BIGINT NOT NULL, plate TEXT COLLATE "C" NOT NULL, vehicle BIGINT NOT NULL,
  account TEXT COLLATE "C" NOT NULL, subject BYTEA NOT NULL, open_time BIGINT NOT NULL,
  decide_time BIGINT NOT NULL DEFAULT 0, fine BIGINT NOT NULL, count BIGINT NOT NULL,
  posted BIGINT NOT NULL DEFAULT 0, objection TEXT NOT NULL DEFAULT '',
  reason TEXT NOT NULL DEFAULT '', purged BIGINT NOT NULL DEFAULT 0);
CREATE UNIQUE INDEX cases_by_subject ON cases (plate, kind, subject) WHERE state != 5;
CREATE INDEX cases_by_plate ON cases (plate, id);
CREATE INDEX cases_by_account ON cases (account, id);
CREATE INDEX cases_by_period ON cases (period, purged, state);
CREATE INDEX cases_in_order ON cases (period, id);
CREATE INDEX undecided_cases ON cases (id) WHERE state IN (1, 4);
CREATE TABLE evidence (
  toll_case BIGINT NOT NULL REFERENCES cases, reader BIGINT NOT NULL, time BIGINT NOT NULL,
  item BYTEA NOT NULL, rowid BIGINT GENERATED ALWAYS AS IDENTITY);
CREATE INDEX evidence_by_case ON evidence (toll_case, rowid);
CREATE INDEX evidence_by_reader ON evidence (reader, time);
CREATE TABLE suspicions (
  plate TEXT COLLATE "C" NOT NULL, interval BIGINT NOT NULL, vehicle BIGINT NOT NULL,
  period BIGINT NOT NULL, reader BIGINT NOT NULL, time BIGINT NOT NULL,
  expire_time BIGINT NOT NULL, item BYTEA NOT NULL, toll_case BIGINT NOT NULL DEFAULT 0,
  UNIQUE (plate, interval));
CREATE INDEX suspicions_by_reader ON suspicions (reader, time);
CREATE INDEX suspicions_by_expiry ON suspicions (expire_time);

CREATE TABLE callers (
  name TEXT COLLATE "C" PRIMARY KEY, role BIGINT NOT NULL, kind BIGINT NOT NULL,
  digest BYTEA NOT NULL UNIQUE, expire_time BIGINT NOT NULL);
-- Replicas read the callers again when this has changed.
CREATE TABLE revision (
  stamp BIGINT NOT NULL DEFAULT hashtextextended(gen_random_uuid()::text, 0));
INSERT INTO revision DEFAULT VALUES;
CREATE FUNCTION revise() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN UPDATE revision SET stamp = DEFAULT; RETURN NULL; END $$;
CREATE TRIGGER callers_changed AFTER INSERT OR UPDATE OR DELETE ON callers
  EXECUTE FUNCTION revise();
CREATE TABLE readers (
  id BIGINT PRIMARY KEY, name TEXT COLLATE "C" NOT NULL UNIQUE,
  last_time BIGINT NOT NULL DEFAULT 0, clock_offset BIGINT NOT NULL DEFAULT 0,
  backlog BIGINT NOT NULL DEFAULT 0, records BIGINT NOT NULL DEFAULT 0,
  missing BIGINT NOT NULL DEFAULT 0, discarded BIGINT NOT NULL DEFAULT 0,
  quarantine TEXT NOT NULL DEFAULT '', recent BYTEA NOT NULL DEFAULT '');
CREATE TABLE queues (
  reader BIGINT REFERENCES readers, queue BYTEA, sequence BIGINT NOT NULL, junk BIGINT NOT NULL,
  PRIMARY KEY (reader, queue));
CREATE TABLE voids (
  reader BIGINT REFERENCES readers, start_time BIGINT, end_time BIGINT,
  PRIMARY KEY (reader, start_time, end_time));
CREATE TABLE traffic (
  period BIGINT, hour BIGINT, passages BIGINT NOT NULL, sightings BIGINT NOT NULL,
  suspicions BIGINT NOT NULL, PRIMARY KEY (period, hour));

CREATE TABLE sightings (
  period BIGINT NOT NULL, slot BIGINT NOT NULL, tag BIGINT NOT NULL, reader BIGINT NOT NULL,
  time BIGINT NOT NULL, id BIGSERIAL, message BYTEA NOT NULL, plate TEXT NOT NULL,
  datagram BYTEA NOT NULL) PARTITION BY LIST (period);
CREATE INDEX sightings_by_tag ON sightings (tag);
CREATE TABLE sealed (period BIGINT PRIMARY KEY, time BIGINT NOT NULL);
)sql";

constexpr auto postgres_version_2 = progress::script<progress::postgres_tables>(R"sql(
CREATE TABLE books (
  written BIGINT NOT NULL, journal BIGINT NOT NULL, old_codes BIGINT NOT NULL);
INSERT INTO books SELECT 0, 0, 2 * count(*) FROM (SELECT 1 FROM vehicles LIMIT 1) any_one;
CREATE TABLE road (period BIGINT PRIMARY KEY, id BIGINT NOT NULL, tag BIGINT NOT NULL);
CREATE TABLE recoveries (
  id BIGINT PRIMARY KEY, epoch BIGINT NOT NULL, cause TEXT NOT NULL, begin_time BIGINT NOT NULL,
  end_time BIGINT NOT NULL, reached BIGINT NOT NULL, whole_journal BIGINT NOT NULL,
  last_vehicle BIGINT NOT NULL, last_number BIGINT NOT NULL, noticed BIGINT NOT NULL);
CREATE TABLE findings (
  id BIGINT PRIMARY KEY, kind BIGINT NOT NULL, subject TEXT NOT NULL, period BIGINT NOT NULL,
  count BIGINT NOT NULL, detail TEXT NOT NULL, time BIGINT NOT NULL,
  UNIQUE (kind, subject, period));
CREATE TABLE heard (party BIGINT, number BIGINT, PRIMARY KEY (party, number));

ALTER TABLE vehicles ADD COLUMN fingerprint BIGINT NOT NULL DEFAULT 0;
ALTER TABLE bills ADD COLUMN fingerprint BIGINT;
UPDATE bills SET fingerprint = vehicle + period + class + state + issued + unpaid + deposit + refunded
  WHERE returned = 0 AND state != 2;
ALTER TABLE callers ADD COLUMN is_held BIGINT NOT NULL DEFAULT 0;

ALTER TABLE readers ADD COLUMN admission BIGINT NOT NULL DEFAULT 0;
ALTER TABLE readers ADD COLUMN admission_epoch BIGINT NOT NULL DEFAULT 0;
CREATE TABLE runs (
  reader BIGINT REFERENCES readers, run BIGINT, queue BYTEA NOT NULL, sequence BIGINT NOT NULL,
  PRIMARY KEY (reader, run));
CREATE TABLE held_passages (
  id BIGINT PRIMARY KEY, plate TEXT COLLATE "C" NOT NULL, period BIGINT NOT NULL,
  reader TEXT COLLATE "C" NOT NULL, record BYTEA NOT NULL);
CREATE INDEX held_passages_by_plate ON held_passages (plate, id);
CREATE INDEX vehicles_by_public_id ON vehicles (public_id);
ALTER TABLE issuances ADD COLUMN request_id BYTEA NOT NULL DEFAULT '';
CREATE TABLE attachments (vehicle BIGINT PRIMARY KEY, time BIGINT NOT NULL);
CREATE TABLE strays (
  unit BYTEA, request_id BYTEA, period BIGINT NOT NULL, count BIGINT NOT NULL,
  PRIMARY KEY (unit, request_id));
CREATE TABLE compared (period BIGINT PRIMARY KEY, epoch BIGINT NOT NULL, entries BIGINT NOT NULL);
)sql");

}  // namespace

const postgres::Schema& postgres_schema() {
  static constexpr std::array migrations{postgres_version_1, postgres_version_2.data()};
  static constexpr postgres::Schema whole{"pairgate_toll", books_id, migrations};
  return whole;
}

}  // namespace pairgate::toll::backend
