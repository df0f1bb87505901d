#include <array>

#include "progress/tables.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

// SQLite's tables, and `changes`, from which a replica learns what to read again.
constexpr const char* postgres_version_1 = R"(
CREATE TABLE seal (
  id BIGINT PRIMARY KEY CHECK (id = 1), format BIGINT NOT NULL, scrypt_cost BIGINT NOT NULL,
  salt BYTEA NOT NULL, key_check BYTEA NOT NULL);
CREATE TABLE keys (
  name TEXT COLLATE "C" PRIMARY KEY, purpose BIGINT NOT NULL, suite TEXT NOT NULL,
  dst BYTEA NOT NULL, version_count BIGINT NOT NULL);
CREATE TABLE versions (
  name TEXT COLLATE "C", version BIGINT, state BIGINT NOT NULL, create_time BIGINT NOT NULL,
  request_id BYTEA NOT NULL, public_key BYTEA NOT NULL, fingerprint BYTEA NOT NULL,
  PRIMARY KEY (name, version));
CREATE TABLE secrets (
  name TEXT COLLATE "C", version BIGINT, sealed BYTEA NOT NULL, PRIMARY KEY (name, version));

CREATE TABLE callers (
  name TEXT COLLATE "C" PRIMARY KEY, rate_limit BIGINT NOT NULL, create_time BIGINT NOT NULL,
  token_quota BIGINT NOT NULL);
CREATE TABLE grants (
  caller TEXT COLLATE "C" REFERENCES callers, number BIGINT,
  field TEXT COLLATE "C" CHECK (field IN ('operation', 'key', 'identity')), position BIGINT,
  value TEXT NOT NULL, PRIMARY KEY (caller, number, field, position));
CREATE TABLE credentials (
  caller TEXT COLLATE "C" REFERENCES callers, position BIGINT,
  kind BIGINT NOT NULL CHECK (kind IN (1, 2)), digest BYTEA NOT NULL CHECK (length(digest) = 32),
  certified_key BYTEA NOT NULL CHECK (length(certified_key) = 32), create_time BIGINT NOT NULL,
  expire_time BIGINT NOT NULL, PRIMARY KEY (caller, position));

CREATE TABLE token_keys (
  position BIGINT PRIMARY KEY, standing BIGINT NOT NULL, issued BIGINT NOT NULL,
  entry BYTEA NOT NULL, signature BYTEA NOT NULL);
CREATE INDEX unpurged_token_keys ON token_keys (position, standing) WHERE standing <> 3;
CREATE TABLE meters (
  key BIGINT, caller TEXT COLLATE "C", issued BIGINT NOT NULL, PRIMARY KEY (key, caller));
CREATE TABLE issuances (
  caller TEXT COLLATE "C", request_id BYTEA, key BIGINT NOT NULL, count BIGINT NOT NULL,
  digest BYTEA NOT NULL, PRIMARY KEY (caller, request_id));
CREATE INDEX issuances_by_key ON issuances (key);
CREATE TABLE spent (
  key BIGINT, token BYTEA, spender BYTEA NOT NULL, PRIMARY KEY (key, token))
  PARTITION BY LIST (key);

CREATE TABLE probe (filler BYTEA NOT NULL);
-- After a restore, a number comes round again, but a stamp does not.
CREATE TABLE changes (
  number BIGINT PRIMARY KEY, subject BIGINT NOT NULL, name TEXT COLLATE "C" NOT NULL,
  stamp BIGINT NOT NULL DEFAULT hashtextextended(gen_random_uuid()::text, 0));
INSERT INTO changes VALUES (0, 0, '');
)";

// As SQLite's version 3.
constexpr auto postgres_version_2 = progress::script<progress::postgres_tables>(R"(
CREATE TABLE anchors (side BIGINT PRIMARY KEY, number BIGINT NOT NULL, filler BYTEA NOT NULL);
CREATE TABLE spent_sums (
  key BIGINT, bucket BIGINT, share BIGINT, count BIGINT NOT NULL, sum BIGINT NOT NULL,
  PRIMARY KEY (key, bucket, share)) WITH (fillfactor = 30);
CREATE TABLE unsummed (key BIGINT PRIMARY KEY, bucket BIGINT NOT NULL);
INSERT INTO unsummed SELECT position, 0 FROM token_keys WHERE standing IN (0, 1);
CREATE TABLE setbacks (
  number BIGINT PRIMARY KEY, time BIGINT NOT NULL, cause TEXT NOT NULL, is_damage BIGINT NOT NULL,
  is_audited BIGINT NOT NULL, is_answered BIGINT NOT NULL);

CREATE TABLE caller_states (
  name TEXT COLLATE "C" PRIMARY KEY, revision BIGINT NOT NULL, doubts BIGINT NOT NULL,
  tag BYTEA NOT NULL);
CREATE TABLE caller_root (id BIGINT PRIMARY KEY CHECK (id = 1), sealed BYTEA NOT NULL);
CREATE TABLE caller_history (name TEXT COLLATE "C", revision BIGINT, PRIMARY KEY (name, revision));
CREATE TABLE revoked_credentials (digest BYTEA PRIMARY KEY CHECK (length(digest) = 32));
)");

}  // namespace

const postgres::Schema& postgres_schema() {
  static constexpr std::array migrations{postgres_version_1, postgres_version_2.data()};
  static const postgres::Schema whole{"pairgate", schema().application_id, migrations};
  return whole;
}

bool has_replicas(sql::Database& database) {
  const std::string lock = postgres_schema().lock(postgres::Lock::presence);
  return database.integer("SELECT pg_try_advisory_xact_lock(" + lock + ')') == 0;
}

}  // namespace pairgate::store
