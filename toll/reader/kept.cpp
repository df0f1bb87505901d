#include "reader/kept.hpp"

namespace pairgate::toll::reader {
namespace {

// Every record leaves something, or the server would take its number for missing.
v1::Record remains_of(v1::Record record, const v1::RecordResult& result) {
  v1::Record left = record;
  left.clear_sequence();
  left.clear_plate();
  left.clear_broadcasts();
  if (result.discarded()) {
    left.set_kind(v1::RECORD_KIND_BROADCASTS);
    left.clear_seen_class();
    left.clear_suspicion();
    return left;
  }
  for (int i = 0; i < std::min(record.broadcasts_size(), result.verdicts_size()); ++i) {
    const v1::SightingVerdict verdict = result.verdicts(i);
    if (verdict != v1::SIGHTING_VERDICT_ACCEPTED && verdict != v1::SIGHTING_VERDICT_CONFLICT &&
        verdict != v1::SIGHTING_VERDICT_BLOCKED)
      continue;
    left.add_broadcasts(std::move(*record.mutable_broadcasts(i)));
    if (i < result.messages_size()) left.add_messages(result.messages(i));
  }
  return left;
}

std::int64_t bytes_in_use(sql::Database& database) {
  return database.integer(
      "SELECT (page_count - freelist_count) * page_size"
      " FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
}

}  // namespace

Seconds keep_until(const Schedule& schedule, Seconds record_time, Seconds upload_time) {
  const v1::Period* own = schedule.at(record_time);
  const v1::Period* period = own != nullptr ? own : schedule.newest();
  if (period == nullptr) return upload_time;
  const Seconds until = upload_time + period->tariff().allowances().upload_seconds();
  return own != nullptr && until >= own->end_time() ? std::max(until, settlement_deadline(*own))
                                                    : until;
}

void keep(sql::Database& database, const Schedule& schedule, const v1::UploadRequest& request,
          const v1::UploadResponse& response) {
  const Seconds now = response.time() != 0 ? response.time() : request.clock_time();
  sql::Statement add(database, "INSERT OR REPLACE INTO kept VALUES (?, ?, ?)");
  sql::Statement prolong(database,
                         "UPDATE kept SET keep_until = ?2 WHERE sequence = ?1 AND keep_until < ?2");
  for (int i = 0; i < request.records_size(); ++i) {
    const v1::Record& record = request.records(i);
    const Seconds until = keep_until(schedule, record.time(), now);
    if (request.keeping().again()) {
      prolong.run(record.sequence(), until);
    } else {
      add.run(record.sequence(), until,
              view_of(remains_of(record, response.results(i)).SerializeAsString()));
    }
  }
}

void forget_kept(sql::Database& database, Seconds server_time) {
  database.run(
      "DELETE FROM kept INDEXED BY kept_by_time"
      " WHERE keep_until <= ? AND sequence <= (SELECT acknowledged FROM server)",
      server_time);
}

void limit_kept(sql::Database& database, std::int64_t most_bytes) {
  while (bytes_in_use(database) > most_bytes && forget_oldest_kept(database)) {
  }
}

bool forget_oldest_kept(sql::Database& database) {
  database.run(
      "DELETE FROM kept WHERE sequence IN (SELECT sequence FROM kept ORDER BY sequence LIMIT 256)");
  return database.changes() > 0;
}

}  // namespace pairgate::toll::reader
