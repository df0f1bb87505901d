#include "reader/plates.hpp"

#include "sqlite/sqlite.hpp"

namespace pairgate::toll::reader {
namespace {

// Plates share a key if they expire within this share of their life, so that there are few keys.
constexpr Seconds keys_in_a_life = 64;
// A key that has this much more than its life left was made before the clock was set back.
constexpr Seconds least_step_back = 5 * minute;
// The longest period, and the longest upload allowance.
constexpr Seconds longest_life = (366 + 60) * day;

void list_key(sql::Database& db, const std::string& name, Seconds life) {
  db.run("INSERT OR IGNORE INTO plate_keys VALUES (?, ?, ?)", name, PlateKeys::expiry_of(name),
         life);
}

}  // namespace

PlateKeys::Sealed seal_plate(sql::Database& db, PlateKeys& keys, const Entry& entry) {
  if (entry.plate.empty()) return {};
  const Seconds expiry = entry.record.time() + entry.plate_life;
  PlateKeys::Sealed plate =
      keys.seal(entry.plate, expiry - entry.plate_life / keys_in_a_life, expiry);
  list_key(db, plate.key, entry.plate_life);
  return plate;
}

std::int64_t count_lost_plates(sql::Database& db, PlateKeys& keys) {
  std::int64_t lost = 0;
  sql::Statement row(db,
                     "SELECT plate_key, count(*) FROM records WHERE plate_key <> '' GROUP BY 1");
  while (row.next()) lost += keys.has(row.text(0)) ? 0 : row.integer(1);
  return lost;
}

void expire_plates(sql::Database& db, PlateKeys& keys, Seconds passed, bool is_now) {
  // The key goes first, as that needs no room on the disk.
  for (const std::string& key : db.query("SELECT name FROM plate_keys WHERE expiry <= ?", passed)
                                    .all(sql::first_column<std::string>)) {
    keys.destroy(key);
    db.run("UPDATE records SET plate_key = '', plate = x'' WHERE plate_key = ?", key);
    db.run("DELETE FROM plate_keys WHERE name = ?", key);
  }
  const std::string too_late = " WHERE expiry > ?1 + life + " + std::to_string(least_step_back);
  if (is_now && db.query("SELECT 1 FROM plate_keys" + too_late, passed).next())
    db.run("UPDATE plate_keys SET expiry = ?1 + life" + too_late, passed);
}

void destroy_unused_keys(sql::Database& db, PlateKeys& keys) {
  keys.retire();
  const std::string unused =
      " FROM plate_keys WHERE NOT EXISTS (SELECT 1 FROM records WHERE plate_key = name)";
  const auto names = db.query("SELECT name" + unused).all(sql::first_column<std::string>);
  for (const std::string& name : names) keys.destroy(name);
  if (!names.empty()) db.run("DELETE" + unused);
  // The log still has the plates that were removed, and a key that lives on would open them.
  if (db.query("SELECT 1 FROM plate_keys").next()) sql::try_empty_log(db);
}

void adopt_old_keys(sql::Database& db, PlateKeys& keys, const std::filesystem::path& folder) {
  const std::filesystem::path old = folder / "plate-keys";
  if (!std::filesystem::is_directory(old)) return;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(old)) {
    const std::string old_name = file.filename();
    if (db.query("SELECT 1 FROM records WHERE plate_key = ?", old_name).next()) {
      const std::string name = keys.adopt(file);
      sql::Transaction transaction(db, sql::Access::write);
      db.run("UPDATE records SET plate_key = ? WHERE plate_key = ?", name, old_name);
      list_key(db, name, longest_life);
      transaction.commit();
    }
    shred_key(file);
  }
  std::error_code if_not_empty;
  std::filesystem::remove(old, if_not_empty);
}

}  // namespace pairgate::toll::reader
