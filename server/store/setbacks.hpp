// What is done when the database has gone back in time or is damaged, and the record of it. The
// calls on a database are for use inside a transaction, which writes alone if they write.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "progress/progress.hpp"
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

// What a server has to report.
struct Condition {
  // The latest, and any that is unmended damage or is not audited. The oldest is first.
  std::vector<Setback> setbacks;
  std::size_t suspended = 0;   // versions of token keys
  bool is_unanswered = false;  // the operator has neither resumed nor confirmed since a setback
  // Why a setback might go unnoticed, if it might. It is for the log.
  std::optional<std::string> untracked{};
  bool is_replaced = false;  // an SQLite file, while it was open

  // The damage that is not mended, or null.
  const Setback* damage() const;
  // Of the latest setback.
  std::string cause() const;
  void add_unrecorded_damage(const std::string& cause);
};

inline constexpr const char* suspended_by_operator = "the operator ran `pairgated suspend`";

// `place` names where the database is. `after` is called when a setback has been recorded.
progress::Hooks progress_hooks(std::function<std::string(sql::Database&)> place,
                               std::function<void()> after = {});

// Suspends redemption under every token key, holds the credentials, and makes every replica reload.
// A server logs and audits it. Returns how many versions of token keys were open.
std::size_t record_setback(sql::Database& database, const std::string& cause);
// Suspends redemption, and holds nothing. It does not record damage twice.
void record_damage(sql::Database& database, const std::string& cause);
// For whoever has made the database sound. The keys stay suspended.
void forget_damage(sql::Database& database);

bool has_damage(sql::Database& database);
inline std::string bad_page_cause(std::int64_t page) {
  return "page " + std::to_string(page) + " fails its checksum";
}

// As Condition has them.
std::vector<Setback> read_setbacks(sql::Database& database);
Condition read_condition(sql::Database& database);
void mark_as_audited(sql::Database& database, std::int64_t number);
void answer_setbacks(sql::Database& database);
// The cause, while it is unanswered, redemption is suspended, or damage is not mended.
std::optional<std::string> pending_setback(sql::Database& database);

// A note beside an SQLite file, for damage that may not be recorded in it. A server that runs on
// the file takes it up before its next commit. Whoever replaces or mends the file removes it.
//
// False if it could not be written.
bool write_damage_note(const std::filesystem::path& file, const std::string& cause) noexcept;
std::optional<std::string> read_damage_note(const std::filesystem::path& file);
void remove_damage_note(const std::filesystem::path& file);

}  // namespace pairgate::store
