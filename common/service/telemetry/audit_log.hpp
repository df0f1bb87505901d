#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace pairgate::telemetry {

// Fields that are empty, or 0, are left out of the line. Text may be any bytes.
struct AuditEvent {
  std::string method;        // such as "RotateKey"
  std::string outcome;       // "ok", "started", or a refusal's reason
  std::string caller{};      // its name
  std::string credential{};  // the id of the one that it showed
  std::string peer{};        // its network address
  std::string key{};
  std::uint32_t key_version = 0;
  std::uint64_t items = 0;
  std::string subject{};  // the caller that was administered
  std::string detail{};
};

// An append-only file of JSON lines. Safe to share between threads.
class AuditLog {
 public:
  enum class Durability { written, synced };

  // Throws std::invalid_argument if the file cannot be opened.
  explicit AuditLog(std::filesystem::path file);
  // Writes out what is waiting.
  ~AuditLog();

  // Appends the events with one write. Throws Refusal (AUDIT_FAILED) if it cannot.
  void record(std::span<const AuditEvent> events, Durability durability);
  // Never waits or throws. The next maintain() writes it. Past a bound, events are counted instead.
  void record_later(const AuditEvent& event) noexcept;

  // Writes what is waiting, and opens the file anew if it has been moved away. Returns why it
  // cannot be written, if so. Call it every second.
  std::optional<std::string> maintain();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::telemetry
