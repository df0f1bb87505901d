// What the server has taken, kept without plates in case it has a setback. All of these work inside
// the caller's transaction on the queue's database.
#pragma once

#include "pairgate/toll/v1/verify.pb.h"
#include "protocol/schedule.hpp"
#include "sql/database.hpp"

namespace pairgate::toll::reader {

// For the upload allowance after an upload. If that reaches the end of the record's period, a
// restore could come before the false returns do, so then at least until settlement has ended.
Seconds keep_until(const Schedule& schedule, Seconds record_time, Seconds upload_time);

// Keeps the records of a request that the server has taken, or keeps them longer if they came
// again.
void keep(sql::Database& database, const Schedule& schedule, const v1::UploadRequest& request,
          const v1::UploadResponse& response);

// By the server's time, so that neither an outage nor a wrong clock here takes any away.
void forget_kept(sql::Database& database, Seconds server_time);
// Forgets the oldest until the database uses no more than this, or none is left.
void limit_kept(sql::Database& database, std::int64_t most_bytes);
// False if there was none.
bool forget_oldest_kept(sql::Database& database);

}  // namespace pairgate::toll::reader
