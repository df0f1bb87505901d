// Vehicles as they are stored: one owner's time with a plate and a unit.
#pragma once

#include "base/wipe.hpp"
#include "pairgate/toll/v1/registration.pb.h"
#include "protocol/hashes.hpp"
#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

struct StoredVehicle {
  std::int64_t id = 0;
  std::string plate_key;
  Seconds start_time = 0;
  Seconds end_time = 0;
  Seconds lost_time = 0;
  std::string code;
  v1::Unit unit;
};

inline const std::string select_vehicles =
    "SELECT id, plate_key, start_time, end_time, lost_time, code, public_id, spot_secret, plate,"
    " class, account FROM vehicles ";

inline StoredVehicle read_vehicle(const Rows& row) {
  StoredVehicle vehicle{row.integer(0), row.text(1), row.integer(2), row.integer(3), row.integer(4),
                        row.text(5),    {}};
  vehicle.unit.set_vehicle_id(row.text(6));
  vehicle.unit.set_spot_secret(row.text(7));
  vehicle.unit.set_plate(row.text(8));
  vehicle.unit.set_vehicle_class(row.text(9));
  vehicle.unit.set_account(row.text(10));
  vehicle.unit.set_ended(vehicle.end_time != 0 || vehicle.lost_time != 0);
  return vehicle;
}

template <class... Values>
std::optional<StoredVehicle> find_vehicle(Books& books, const char* clause,
                                          const Values&... values) {
  Rows row(books, (select_vehicles + clause).c_str(), values...);
  if (!row.next()) return std::nullopt;
  return read_vehicle(row);
}

inline StoredVehicle vehicle_numbered(Books& books, std::int64_t id) {
  if (auto vehicle = find_vehicle(books, "WHERE id = ?", id)) return *vehicle;
  throw Refusal(Code::not_found, "VEHICLE_NOT_FOUND", "there is no such vehicle");
}

inline std::optional<StoredVehicle> owner_of(Books& books, std::string_view plate_key,
                                             Seconds time) {
  return find_vehicle(
      books, "WHERE plate_key = ?1 AND start_time <= ?2 AND (end_time = 0 OR end_time > ?2)",
      plate_key, time);
}

// Secrets are looked up by digest, whose timing tells nothing of them.
inline Digest unit_digest(std::string_view unit_key) {
  require(unit_key.size() == 32, "a unit's key has 32 bytes");
  return tagged_hash("unit", {view_of(unit_key)});
}

inline Digest code_digest(std::string_view code) {
  SecretBytes plain;
  for (char c : code) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    // Codes lack the letters that look like these digits.
    if (c == 'O') c = '0';
    if (c == 'I' || c == 'L') c = '1';
    if ((c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')) plain.push_back(c);
  }
  return tagged_hash("code", {plain});
}

inline StoredVehicle vehicle_of_unit(Books& books, std::string_view unit_key) {
  if (auto found = find_vehicle(books, "WHERE unit_digest = ?", unit_digest(unit_key)))
    return *found;
  throw Refusal(Code::unauthenticated, "UNKNOWN_UNIT", "this unit is not enrolled here");
}

}  // namespace pairgate::toll::backend
