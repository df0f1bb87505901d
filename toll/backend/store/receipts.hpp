// What receipts are made from, and what the books keep of their comparison with pairgated's record.
#pragma once

#include "toll_store/cases.hpp"

namespace pairgate::toll::backend {

// The same in every backup of these books, and in no other toll's.
Bytes identity_of(Snapshot db);

// How a vehicle came by its unit.
struct Attachment {
  std::optional<Digest> unit{};
  Seconds time = 0;  // 0 if it was before such times were kept
  Digest code{};
};

Attachment attachment_of(Snapshot db, const StoredVehicle& vehicle);
// Its time, which for a unit that the journal brought back is only there.
Seconds attachment_time(Transaction db, const StoredVehicle& vehicle);
// As attach_unit(), with the time.
void attach_unit_at(Transaction db, std::int64_t vehicle, const Digest& unit, Seconds time);
bool has_code(Snapshot db, const Digest& code);
// The newest whose public id starts with this.
std::optional<StoredVehicle> find_by_public_id(Snapshot db, ByteView start);
std::vector<StoredVehicle> enrolments_of(Snapshot db, std::string_view plate_key);
// As save_ending(), for a vehicle whose public id passes to another: the journal is not told.
void save_ending_unjournalled(Transaction db, const StoredVehicle& vehicle);

// The last one, even if it is voided.
std::optional<StoredCase> false_return_case(Snapshot db, const StoredVehicle& vehicle,
                                            std::uint32_t period);

// A request in pairgated's record, by a unit that the books do not have.
struct Stray {
  Bytes request_id;
  std::uint32_t period = 0;
  std::int64_t count = 0;
};

// False if it is there already.
bool add_stray(Transaction db, const Digest& unit, const Stray& stray);
// In the order of their ids.
std::vector<Stray> take_strays(Transaction db, const Digest& unit);

// Those that have not been compared since the last setback. The schedule itself is period 0.
std::vector<std::uint32_t> uncompared_periods(Snapshot db);
void mark_compared(Transaction db, std::uint32_t period);
void mark_uncompared(Transaction db, std::uint32_t period);
// How many entries pairgated's keys showed the schedule to have had.
std::size_t shown_schedule_size(Snapshot db);
// This marks period 0 as compared.
void set_shown_schedule_size(Transaction db, std::size_t size);

}  // namespace pairgate::toll::backend
