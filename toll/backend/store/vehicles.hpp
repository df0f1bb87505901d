// Vehicles, and the tokens that their lost units have surrendered.
#pragma once

#include <map>

#include "pairgate/toll/v1/operator.pb.h"
#include "pairgate/toll/v1/registration.pb.h"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

// A sealed code is kept as this, and then hex. With no hex, it is lost.
inline constexpr std::string_view sealed_code_mark = "#";

// What seal_codes() has yet to do.
enum class OldCodes { none = 0, sealed = 1, clear = 2 };

// One owner's time with a plate and a unit.
struct StoredVehicle {
  std::int64_t id = 0;
  std::string plate_key{};
  Seconds start_time = 0;
  Seconds end_time = 0;
  Seconds lost_time = 0;
  std::int64_t replaces = 0;
  std::string code{};  // sealed, or empty once it is used or withdrawn
  v1::Unit unit{};

  // Its code is still sealed.
  v1::Vehicle shown() const;
};

std::optional<StoredVehicle> find_vehicle(Snapshot db, std::int64_t id);
std::optional<StoredVehicle> find_by_unit(Snapshot db, const Digest& unit);
// The one with this code, if it has this unit or can still take one.
std::optional<StoredVehicle> find_by_code(Snapshot db, const Digest& code, const Digest& unit);
std::optional<StoredVehicle> owner_of(Snapshot db, std::string_view plate_key, Seconds time);
// Whether it covers no time and never had a unit, so that it stands for no owner.
bool is_void(Snapshot db, const StoredVehicle& vehicle);
// These two go by time, as receipts bring enrolments back in any order. The second passes over
// those that are void, unless they replace `earlier`.
std::optional<StoredVehicle> last_enrolment(Snapshot db, std::string_view plate_key);
std::optional<StoredVehicle> next_enrolment(Snapshot db, const StoredVehicle& earlier);
std::int64_t last_vehicle_id(Snapshot db);
// An empty plate or account stands for any.
v1::ListVehiclesResponse vehicle_page(Snapshot db, std::string_view plate_key,
                                      std::string_view account, Page page);

// Returns its id.
std::int64_t insert_vehicle(Transaction db, const StoredVehicle& vehicle, const Digest& code);
// Reads those in a range of ids, which throws on damage. False if any has no fingerprint.
bool check_vehicles(Snapshot db, std::int64_t after, std::int64_t last);
// Of some that the first release wrote. Returns the last one's id, or 0 if there are no more.
std::int64_t take_fingerprints(Transaction db, std::int64_t after);
// The next thousand whose codes are unused.
std::vector<StoredVehicle> vehicles_with_codes(Snapshot db, std::int64_t after);
// The same code in another form, or with its digest a new one.
void save_code(Transaction db, std::int64_t vehicle, std::string_view kept);
void replace_code(Transaction db, std::int64_t vehicle, std::string_view kept, const Digest& code);
OldCodes old_codes(Snapshot db);
void set_old_codes(Transaction db, OldCodes old);
// This uses up its code.
void attach_unit(Transaction db, std::int64_t vehicle, const Digest& unit);
// Its end, its loss and its code.
void save_ending(Transaction db, const StoredVehicle& vehicle);
// Those two also write to the journal. This gives a vehicle the unit, the end and the loss that the
// journal has for it, and returns whether that changed anything.
bool apply_journal_to(Transaction db, std::int64_t vehicle);

// Returns how many the vehicle has surrendered in the period by now.
std::int64_t block_tokens(Transaction db, std::int64_t vehicle, std::uint32_t period,
                          std::span<const Digest> messages);
std::vector<Digest> blocked_tokens(Snapshot db, std::int64_t vehicle, std::uint32_t period);
// For those that are blocked, since when.
std::map<Digest, Seconds> lost_times(Snapshot db, std::uint32_t period,
                                     std::span<const Digest> messages);

}  // namespace pairgate::toll::backend
