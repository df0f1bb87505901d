// Each process numbers its records under an id of its own. No copy of the folder can have that id,
// so the server cannot take one copy's new records for repeats of another's.
#pragma once

#include "pairgate/toll/v1/verify.pb.h"
#include "sql/database.hpp"

namespace pairgate::toll::reader {

// It writes nothing, so that a reader on a full disk can start, and upload.
v1::Run next_run(sql::Database& db);
// In each transaction that adds a record, before it does.
void save_run(sql::Database& db, const v1::Run& run);

// Gives the request the run of the record with this number. Returns where the next run begins.
std::int64_t describe_run(sql::Database& db, std::int64_t sequence, v1::UploadRequest& request);

}  // namespace pairgate::toll::reader
