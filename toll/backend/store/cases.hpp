// Cases and their evidence, and what may become evidence: suspicions, and hits among returns.
#pragma once

#include <set>

#include "pairgate/toll/v1/payment.pb.h"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {

// Evidence, with whose result it is.
struct Exhibit {
  std::int64_t reader = 0;
  Seconds time = 0;  // by the reader's clock
  v1::Evidence evidence{};
};

struct Accusation {
  v1::CaseKind kind{};
  std::string plate;  // its key
  std::optional<StoredVehicle> owner;
  Bytes subject;  // the same for the same offence
  std::vector<Exhibit> exhibits{};
  std::int64_t count = 1;
};

struct StoredCase {
  std::int64_t id = 0;
  std::int64_t vehicle = 0;
  Money posted = 0;  // the part of its fine that is in the ledger
  bool is_purged = false;
  v1::Case shown;  // without its evidence
};

// With the times of its earliest exhibit, and of the one that names the plate.
struct DatedCase {
  StoredCase toll_case;
  Seconds first_time = 0;
  Seconds plate_time = 0;
};

std::optional<StoredCase> find_case(Snapshot db, std::int64_t id);
v1::Case with_evidence(Snapshot db, const StoredCase& toll_case);
std::int64_t count_evidence(Snapshot db, std::int64_t toll_case);
// Those that rest on what a camera read, and are neither voided nor purged.
std::vector<DatedCase> cases_against(Snapshot db, std::string_view plate_key);
// With their evidence. Of all the account's vehicles, if `vehicle` is 0.
v1::ListCasesResponse account_case_page(Snapshot db, std::string_view account, std::int64_t vehicle,
                                        Page page);
v1::SearchCasesResponse case_page(Snapshot db, const v1::SearchCasesRequest& request,
                                  std::string_view plate_key, Page page);

// Returns its id, or 0 if the offence has a case already.
std::int64_t open_case(Transaction db, const v1::Period& period, const Accusation& accusation,
                       Seconds now);
void add_evidence(Transaction db, std::int64_t toll_case, std::span<const Exhibit> exhibits);
void save_case(Transaction db, const StoredCase& toll_case);
// Of a closed period: those that were decided by this time, and still have their evidence.
std::vector<std::int64_t> cases_to_purge(Snapshot db, std::uint32_t period, Seconds decided,
                                         int most);
void purge_case(Transaction db, std::int64_t id);
// Deletes a reader's suspicions and evidence in a range of time. Returns the cases that lost some.
std::set<std::int64_t> withdraw_results(Transaction db, std::int64_t reader, Seconds start,
                                        Seconds end);

// A plate under one owner, or with 0 under none.
struct Suspect {
  std::string plate;
  std::int64_t vehicle = 0;
};

// False if the plate has one for this interval already.
bool add_suspicion(Transaction db, const Suspect& suspect, std::uint32_t period, Seconds interval,
                   const Exhibit& exhibit, Seconds expire_time);
// Those that have not expired, and are part of no case. The second call makes them part of one.
std::vector<Exhibit> pending_suspicions(Snapshot db, const Suspect& suspect, Seconds now);
void attach_suspicions(Transaction db, const Suspect& suspect, Seconds now, std::int64_t toll_case);
void detach_suspicions(Transaction db, const StoredCase& toll_case);
// Gives each to whoever had the plate at its time.
void reassign_suspicions(Transaction db, std::string_view plate_key);
bool has_expired_suspicions(Snapshot db, Seconds now);
void purge_suspicions(Transaction db, Seconds now, int most);

// Returned tokens that had been heard. They wait for the bill to be settled.
void add_hits(Transaction db, std::int64_t bill, std::span<const Exhibit> hits);
std::vector<Exhibit> take_hits(Transaction db, std::int64_t bill);

}  // namespace pairgate::toll::backend
