// What is done when the database has gone back in time or is damaged, and the record of it. The
// calls on a database are for use inside a transaction, which writes alone if they write.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sql/database.hpp"

namespace pairgate::store {

struct Setback {
  std::int64_t number = 0;  // 0 for damage that the database could not be told of
  std::int64_t time = 0;
  // A clause, such as "a backup was restored". Any caller may read it, so it names no key or file.
  std::string cause{};
  bool is_damage = false;  // which has not been mended
  bool is_audited = false;

  friend bool operator==(const Setback&, const Setback&) = default;
};

// Suspends redemption under every token key, holds the credentials, and makes every replica reload.
// A server logs and audits it. Returns how many versions of token keys were open.
std::size_t record_setback(sql::Database& database, const std::string& cause);
// Suspends redemption, and holds nothing. It does not record damage twice.
void record_damage(sql::Database& database, const std::string& cause);
// For whoever has made the database sound. The keys stay suspended.
void forget_damage(sql::Database& database);

// The latest, and any that is unmended damage or is not audited. The oldest is first.
std::vector<Setback> read_setbacks(sql::Database& database);
void mark_as_audited(sql::Database& database, std::int64_t number);
// The cause, while redemption is suspended or damage is not mended.
std::optional<std::string> pending_setback(sql::Database& database);

// A note beside an SQLite file, for damage that may not be recorded in it. A server that runs on
// the file takes it up before its next commit. Whoever replaces or mends the file removes it.
//
// False if it could not be written.
bool write_damage_note(const std::filesystem::path& file, const std::string& cause) noexcept;
std::optional<std::string> read_damage_note(const std::filesystem::path& file);
void remove_damage_note(const std::filesystem::path& file);

}  // namespace pairgate::store
