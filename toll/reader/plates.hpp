// The life of the plates in the queue's database, and of their keys. A folder destroys a key early
// only if it has listed that key, since another copy of it may have made others.
#pragma once

#include "reader/entry.hpp"
#include "reader/plate_keys.hpp"
#include "sql/database.hpp"

namespace pairgate::toll::reader {

// In the transaction that adds the entry. It gives nothing for one with no plate.
PlateKeys::Sealed seal_plate(sql::Database& db, PlateKeys& keys, const Entry& entry);
// Those whose key is gone.
std::int64_t count_lost_plates(sql::Database& db, PlateKeys& keys);

// With `is_now`, a key that has more than its life left is given just that.
void expire_plates(sql::Database& db, PlateKeys& keys, Seconds passed, bool is_now);
void destroy_unused_keys(sql::Database& db, PlateKeys& keys);
// The first release kept them in the folder, beside the plates.
void adopt_old_keys(sql::Database& db, PlateKeys& keys, const std::filesystem::path& folder);

}  // namespace pairgate::toll::reader
