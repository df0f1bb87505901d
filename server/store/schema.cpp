#include "store/schema.hpp"

#include <array>

#include "progress/tables.hpp"

namespace pairgate::store {
namespace {

constexpr std::int32_t application_id = 0x50477364;  // "PGsd"

// Secrets have a table of their own, whose rows are only appended, or overwritten at the same size.
// So SQLite never moves one between pages, which can leave a copy that secure_delete misses.
constexpr const char* version_1 = R"(
CREATE TABLE seal (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  format INTEGER NOT NULL,
  scrypt_cost INTEGER NOT NULL,
  salt BLOB NOT NULL,
  key_check BLOB NOT NULL
) STRICT;

CREATE TABLE keys (
  name TEXT PRIMARY KEY,
  purpose INTEGER NOT NULL,
  suite TEXT NOT NULL,
  dst BLOB NOT NULL,
  version_count INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE versions (
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  state INTEGER NOT NULL,
  create_time INTEGER NOT NULL,
  request_id BLOB NOT NULL,
  public_key BLOB NOT NULL,
  fingerprint BLOB NOT NULL,
  PRIMARY KEY (name, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE secrets (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  sealed BLOB NOT NULL,
  UNIQUE (name, version)
) STRICT;

CREATE TABLE callers (
  name TEXT PRIMARY KEY,
  rate_limit INTEGER NOT NULL,
  create_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE grants (
  caller TEXT NOT NULL REFERENCES callers,
  number INTEGER NOT NULL,
  field TEXT NOT NULL CHECK (field IN ('operation', 'key')),
  position INTEGER NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (caller, number, field, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE credentials (
  caller TEXT NOT NULL REFERENCES callers,
  position INTEGER NOT NULL,
  kind INTEGER NOT NULL CHECK (kind IN (1, 2)),
  digest BLOB NOT NULL CHECK (length(digest) = 32),
  certified_key BLOB NOT NULL CHECK (length(certified_key) = 32),
  create_time INTEGER NOT NULL,
  expire_time INTEGER NOT NULL,
  PRIMARY KEY (caller, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE probe (filler BLOB NOT NULL) STRICT;
)";

// Tokens, and grants on identities. A `key` is a position in token_keys. A spent token leaves two
// digests and no time.
constexpr const char* version_2 = R"(
ALTER TABLE callers ADD COLUMN token_quota INTEGER NOT NULL DEFAULT 0;

ALTER TABLE grants RENAME TO grants_1;
CREATE TABLE grants (
  caller TEXT NOT NULL REFERENCES callers,
  number INTEGER NOT NULL,
  field TEXT NOT NULL CHECK (field IN ('operation', 'key', 'identity')),
  position INTEGER NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (caller, number, field, position)
) STRICT, WITHOUT ROWID;
INSERT INTO grants SELECT * FROM grants_1 WHERE caller IN (SELECT name FROM callers);
INSERT INTO grants SELECT caller, number, 'identity', 0, '*' FROM grants
  WHERE value = '*' GROUP BY caller, number HAVING count(DISTINCT field) = 2;
DROP TABLE grants_1;

CREATE TABLE token_keys (
  position INTEGER PRIMARY KEY,
  standing INTEGER NOT NULL,
  issued INTEGER NOT NULL,
  entry BLOB NOT NULL,
  signature BLOB NOT NULL
) STRICT;
CREATE INDEX unpurged_token_keys ON token_keys (position, standing) WHERE standing <> 3;

CREATE TABLE meters (
  key INTEGER NOT NULL,
  caller TEXT NOT NULL,
  issued INTEGER NOT NULL,
  PRIMARY KEY (key, caller)
) STRICT, WITHOUT ROWID;

CREATE TABLE issuances (
  caller TEXT NOT NULL,
  request_id BLOB NOT NULL,
  key INTEGER NOT NULL,
  count INTEGER NOT NULL,
  digest BLOB NOT NULL,
  PRIMARY KEY (caller, request_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX issuances_by_key ON issuances (key);

CREATE TABLE spent (
  key INTEGER NOT NULL,
  token BLOB NOT NULL,
  spender BLOB NOT NULL,
  PRIMARY KEY (key, token)
) STRICT, WITHOUT ROWID;
)";

// What shows that the database has gone back in time or is damaged, and the record of that.
constexpr auto version_3 = progress::script<progress::sqlite_tables>(R"(
CREATE TABLE anchors (
  side INTEGER PRIMARY KEY,
  number INTEGER NOT NULL,
  filler BLOB NOT NULL
) STRICT;

CREATE TABLE spent_sums (
  key INTEGER NOT NULL,
  bucket INTEGER NOT NULL,
  share INTEGER NOT NULL,
  count INTEGER NOT NULL,
  sum INTEGER NOT NULL,
  PRIMARY KEY (key, bucket, share)
) STRICT, WITHOUT ROWID;

CREATE TABLE unsummed (key INTEGER PRIMARY KEY, bucket INTEGER NOT NULL) STRICT;
INSERT INTO unsummed SELECT position, 0 FROM token_keys WHERE standing IN (0, 1);

CREATE TABLE setbacks (
  number INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  cause TEXT NOT NULL,
  is_damage INTEGER NOT NULL,
  is_audited INTEGER NOT NULL,
  is_answered INTEGER NOT NULL
) STRICT;

-- What authenticates the callers. A deleted one keeps its state.
CREATE TABLE caller_states (
  name TEXT PRIMARY KEY,
  revision INTEGER NOT NULL,
  doubts INTEGER NOT NULL,
  tag BLOB NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE caller_root (id INTEGER PRIMARY KEY CHECK (id = 1), sealed BLOB NOT NULL) STRICT;
-- For a restore: the revisions that each has had before, and the credentials that were taken away.
CREATE TABLE caller_history (
  name TEXT NOT NULL,
  revision INTEGER NOT NULL,
  PRIMARY KEY (name, revision)
) STRICT, WITHOUT ROWID;
CREATE TABLE revoked_credentials (
  digest BLOB PRIMARY KEY CHECK (length(digest) = 32)
) STRICT, WITHOUT ROWID;
)");

}  // namespace

const sql::Schema& schema() {
  static constexpr std::array migrations{version_1, version_2, version_3.data()};
  static constexpr sql::Schema whole{application_id, migrations};
  return whole;
}

void require_schema(sql::Database& sqlite) {
  try {
    sql::schema_version(sqlite, schema());
  } catch (const sql::WrongSchema& error) {
    throw sql::Error(sql::Error::Kind::other, error.what());
  }
}

std::filesystem::path database_file(const std::string& url,
                                    const std::filesystem::path& data_folder) {
  if (url.empty()) return data_folder / "pairgate.db";
  constexpr std::string_view scheme = "sqlite:";
  const std::string forms =
      "the database URL must be sqlite:PATH, sqlite:///ABSOLUTE/PATH or postgresql://HOST/NAME";
  if (!url.starts_with(scheme)) throw std::invalid_argument(forms);
  std::string_view path = std::string_view(url).substr(scheme.size());
  if (path.starts_with("///")) {
    path.remove_prefix(2);
  } else if (path.empty() || path.starts_with("//") || path == ":memory:") {
    throw std::invalid_argument(forms);
  }
  return path;
}

}  // namespace pairgate::store
