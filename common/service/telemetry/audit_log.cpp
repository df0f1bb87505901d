#include "telemetry/audit_log.hpp"

#include <mutex>
#include <system_error>
#include <utility>

#include "base/files.hpp"
#include "base/time.hpp"
#include "refusal/refusal.hpp"
#include "telemetry/append_file.hpp"
#include "telemetry/format.hpp"
#include "telemetry/log.hpp"

namespace pairgate::telemetry {
namespace {

namespace fs = std::filesystem;

// This also bounds how fast a caller whose calls are denied can fill the disk.
constexpr std::size_t max_waiting_bytes = 128 << 10;

std::string timestamp() { return utc_milliseconds(std::chrono::system_clock::now()); }

void append_event(std::string& lines, const AuditEvent& event, std::string_view time) {
  Json record;
  const auto text = [&](const char* name, std::string_view value) {
    if (!value.empty()) record[name] = clipped(value);
  };
  const auto number = [&](const char* name, std::uint64_t value) {
    if (value != 0) record[name] = value;
  };
  number("version", 1);
  text("time", time);
  text("method", event.method);
  text("outcome", event.outcome);
  text("caller", event.caller);
  text("credential", event.credential);
  text("peer", event.peer);
  text("key", event.key);
  number("key_version", event.key_version);
  number("items", event.items);
  text("subject", event.subject);
  // Whole, or a long list of grants could hide its last.
  if (!event.detail.empty()) record["detail"] = event.detail;
  lines.append(visible_json(record)) += '\n';
}

}  // namespace

struct AuditLog::State {
  void open() {
    file = std::make_shared<AppendFile>(path);
    name_is_synced = false;
  }

  // Returns why it failed, if it did.
  std::optional<std::string> write(std::string_view lines, Durability durability) {
    std::unique_lock lock(writing);
    try {
      if (!file) open();
      file->append(lines);
      failed = false;
      if (durability == Durability::written) return std::nullopt;

      if (!name_is_synced && fs::is_regular_file(path))
        sync_folder(fs::canonical(path).parent_path());
      name_is_synced = true;
      // Other writers need not wait for the disk.
      const auto written = file;
      lock.unlock();
      written->sync();
      return std::nullopt;
    } catch (const std::runtime_error& error) {
      if (!lock) lock.lock();
      failed = true;
      return std::string("the audit log cannot be written: ") + error.what();
    }
  }

  fs::path path;

  std::mutex writing;
  std::shared_ptr<AppendFile> file;
  bool name_is_synced = false;
  bool failed = false;

  std::mutex waiting_mutex;  // never held through a write
  std::string waiting;
  std::uint64_t dropped = 0;

  std::mutex maintaining;
};

AuditLog::AuditLog(fs::path file) : state_(std::make_unique<State>()) {
  state_->path = std::move(file);
  try {
    state_->open();
  } catch (const std::system_error& error) {
    throw std::invalid_argument("cannot open the audit log \"" + state_->path.string() +
                                "\": " + error.what());
  }
}

AuditLog::~AuditLog() {
  try {
    if (const auto problem = maintain()) log(Level::error, *problem);
  } catch (const std::exception& error) {
    log(Level::error, error.what());
  }
}

void AuditLog::record(std::span<const AuditEvent> events, Durability durability) {
  if (events.empty()) return;
  const std::string time = timestamp();
  std::string lines;
  for (const AuditEvent& event : events) append_event(lines, event, time);
  if (const auto problem = state_->write(lines, durability))
    throw Refusal(Refusal::Code::unavailable, "AUDIT_FAILED", *problem);
}

void AuditLog::record_later(const AuditEvent& event) noexcept {
  const std::lock_guard lock(state_->waiting_mutex);
  try {
    if (state_->waiting.size() >= max_waiting_bytes) {
      ++state_->dropped;
      return;
    }
    std::string line;
    append_event(line, event, timestamp());
    state_->waiting += line;
  } catch (...) {
    ++state_->dropped;
  }
}

std::optional<std::string> AuditLog::maintain() {
  State& state = *state_;
  const std::lock_guard alone(state.maintaining);
  std::unique_lock waiting_lock(state.waiting_mutex);
  std::string lines = state.waiting;
  const std::size_t taken = lines.size();
  const std::uint64_t dropped = state.dropped;
  waiting_lock.unlock();

  if (dropped > 0)
    append_event(lines, {.method = "AuditLog", .outcome = "dropped", .items = dropped},
                 timestamp());
  {
    const std::lock_guard lock(state.writing);
    if (state.file && !state.file->is_at(state.path)) state.file.reset();
    // A server that is not ready gets no calls, so this line is what shows that the fault is over.
    if (state.failed) append_event(lines, {"AuditLog", "resumed"}, timestamp());
  }
  if (auto problem = state.write(lines, Durability::written)) return problem;

  waiting_lock.lock();
  state.waiting.erase(0, taken);
  state.dropped -= dropped;
  return std::nullopt;
}

}  // namespace pairgate::telemetry
