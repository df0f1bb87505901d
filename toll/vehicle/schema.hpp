#pragma once

#include "sqlite/durable.hpp"

namespace pairgate::toll::unit {

// A request's state is a RequestState's number, and a token's standing a Standing's. A token's
// number is its index. Once a period is billed its tokens are erased, and `spent` and `returned`
// count them.
inline constexpr std::array migrations{R"(
CREATE TABLE unit (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  seed BLOB NOT NULL CHECK (length(seed) = 32),
  vehicle BLOB NOT NULL DEFAULT x'',
  server TEXT NOT NULL DEFAULT '',
  payment_server TEXT NOT NULL DEFAULT '',
  server_name TEXT NOT NULL DEFAULT '',
  ca TEXT NOT NULL DEFAULT '',
  insecure INTEGER NOT NULL DEFAULT 0,
  schedule_size INTEGER NOT NULL DEFAULT 0,
  schedule BLOB NOT NULL DEFAULT x''
) STRICT;

CREATE TABLE periods (
  number INTEGER PRIMARY KEY,
  stopped INTEGER NOT NULL DEFAULT 0,
  spent INTEGER NOT NULL DEFAULT 0,
  returned INTEGER NOT NULL DEFAULT 0,
  billed INTEGER
) STRICT;

CREATE TABLE requests (
  period INTEGER NOT NULL REFERENCES periods,
  first_index INTEGER NOT NULL,
  count INTEGER NOT NULL,
  state INTEGER NOT NULL,
  PRIMARY KEY (period, first_index)
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
  period INTEGER NOT NULL,
  number INTEGER NOT NULL,
  standing INTEGER NOT NULL,
  a BLOB NOT NULL,
  message BLOB NOT NULL,
  key BLOB NOT NULL,
  signature BLOB NOT NULL,
  UNIQUE (period, number)
) STRICT;
CREATE INDEX tokens_by_standing ON tokens (period, standing, number);

CREATE TABLE spends (
  interval INTEGER NOT NULL,
  number INTEGER NOT NULL,
  trail BLOB NOT NULL,
  PRIMARY KEY (interval, number)
) STRICT, WITHOUT ROWID;
)",
                                       R"(
-- The enrolment's is in period 0. An issuance's slot is its first index, and a settlement's is 2^62.
CREATE TABLE receipts (
  period INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  receipt BLOB NOT NULL,
  PRIMARY KEY (period, slot)
) STRICT;

-- Requests that the toll refused. pairgated may have signed one first, and then has it on record.
CREATE TABLE refusals (
  period INTEGER NOT NULL,
  first_index INTEGER NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (period, first_index, count)
) STRICT, WITHOUT ROWID;
)"};

inline constexpr sql::Schema schema{0x50477675 /* "PGvu" */, migrations, /*adds_checksums=*/true};

}  // namespace pairgate::toll::unit
