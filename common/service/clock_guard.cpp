#include "service/clock_guard.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <utility>

#include "base/clock_file.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "telemetry/log.hpp"

namespace pairgate::service {
namespace {

namespace chrono = std::chrono;
using chrono::seconds;
using chrono::sys_seconds;

constexpr chrono::minutes clock_tolerance{5};
constexpr chrono::hours clock_probation{1};
constexpr chrono::minutes clock_save_interval{1};
// Past any real time, and far from overflow.
constexpr seconds unbounded{std::int64_t{1} << 50};
constexpr int clock_memory_version = 1;

bool are_near(seconds a, seconds b) { return chrono::abs(a - b) <= clock_tolerance; }

// As the kernel has it: a library that shifts a process's clock shifts what stat() says too.
seconds write_time(const std::filesystem::path& file) {
  struct statx status{};
  statx(AT_FDCWD, file.c_str(), AT_SYMLINK_NOFOLLOW, STATX_MTIME, &status);
  return seconds(status.stx_mtime.tv_sec);
}

}  // namespace

ClockGuard::Machine ClockGuard::this_machine() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  const auto uptime = [] {
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);  // unlike the steady clock, it counts a suspension
    return seconds(time.tv_sec);
  };
  return {boot, [] { return chrono::floor<seconds>(chrono::system_clock::now()); }, uptime};
}

ClockGuard::ClockGuard(const std::filesystem::path& data, bool is_new, Machine machine)
    : file_(data / memory_name), machine_(std::move(machine)) {
  const seconds uptime = machine_.uptime();
  const Offset offset = machine_.wall().time_since_epoch() - uptime;
  memory_ = recall().value_or(Memory{is_new ? offset : -uptime, unbounded, offset, uptime});
}

ClockGuard::ClockGuard(const std::filesystem::path& clock_file) {
  machine_.wall = [time = clock_in(clock_file)] { return sys_seconds(seconds(time())); };
}

void ClockGuard::take_over(const std::filesystem::path& data) {
  if (std::filesystem::exists(data / memory_name)) return;
  seconds newest = write_time(data);
  for (const auto& entry : std::filesystem::directory_iterator(data))
    newest = std::max(newest, write_time(entry));
  if (are_near(newest, this_machine().wall().time_since_epoch())) ClockGuard(data, true).tend();
}

ClockGuard::Reading ClockGuard::read() {
  if (file_.empty()) {
    const sys_seconds now = machine_.wall();
    return {now, now};
  }
  const std::scoped_lock lock(mutex_);
  return judge_with_any_news();
}

ClockGuard::Reading ClockGuard::judge_with_any_news() {
  const Reading reading = judge();
  if (reading.is_trusted()) return reading;
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(file_, missing);
  if (std::exchange(recalled_, written) == written) return reading;
  if (const auto saved = recall(); saved && are_near(saved->least, memory_.latest))
    memory_.least = memory_.most = saved->least;
  return judge();
}

ClockGuard::Reading ClockGuard::judge() {
  const sys_seconds now = machine_.wall();
  const seconds uptime = machine_.uptime();
  const Offset offset = now.time_since_epoch() - uptime;
  auto& [least, most, latest, latest_since] = memory_;

  if (!are_near(offset, std::exchange(latest, offset))) {
    latest_since = uptime;
    saved_at_.reset();
  }
  if (are_near(offset, least) || uptime - latest_since >= clock_probation) {
    least = most = offset;  // which also follows a slow drift
  } else if (offset > least) {
    most = std::min(most, offset);
  }

  const bool has_jumped = offset < least || offset > most + clock_tolerance;
  if (has_jumped && !had_jumped_) {
    log(telemetry::Level::warning, "the clock has jumped; check that it is right",
        {{"seconds", (offset - (offset < least ? least : most)).count()}});
  }
  had_jumped_ = has_jumped;
  return {now, std::min(now, sys_seconds(uptime + least)), has_jumped};
}

void ClockGuard::tend() {
  if (file_.empty()) return;
  std::unique_lock lock(mutex_);
  recalled_ = {};  // two writes can have the same time
  judge_with_any_news();
  if (saved_at_ && machine_.uptime() - *saved_at_ < clock_save_interval) return;
  saved_at_ = machine_.uptime();
  const Memory memory = memory_;
  lock.unlock();  // calls must not wait for the disk
  try {
    save(memory);
  } catch (const std::runtime_error& error) {
    // An older memory trusts less, and a full disk is reported as a problem of its own.
    log(telemetry::Level::debug, "the clock's memory was not saved", {{"cause", error.what()}});
  }
}

void ClockGuard::trust() {
  const std::scoped_lock lock(mutex_);
  judge();
  memory_.least = memory_.most = memory_.latest;
  save(memory_);
}

// A memory that cannot be read is as none.
std::optional<ClockGuard::Memory> ClockGuard::recall() const try {
  const Json saved = Json::parse(view(read_private(file_, 4096)));
  if (saved.at("version") != clock_memory_version) return std::nullopt;
  const auto field = [&](const char* name) {
    return std::clamp(seconds(saved.at(name).get<std::int64_t>()), -unbounded, unbounded);
  };
  const seconds uptime = machine_.uptime();
  if (!machine_.boot.empty() && saved.at("boot") == machine_.boot && uptime >= field("uptime"))
    return Memory{field("least"), field("most"), field("latest"), field("latest_since")};
  // The machine may have been off for any time.
  return Memory{field("least") + field("uptime") - uptime, unbounded,
                machine_.wall().time_since_epoch() - uptime, uptime};
} catch (const std::exception&) {
  return std::nullopt;
}

void ClockGuard::save(const Memory& memory) const {
  const Json saved{{"version", clock_memory_version},
                   {"boot", machine_.boot},
                   {"uptime", machine_.uptime().count()},
                   {"least", memory.least.count()},
                   {"most", memory.most.count()},
                   {"latest", memory.latest.count()},
                   {"latest_since", memory.latest_since.count()}};
  write_private(file_, json_line(saved), Existing::replace);
}

}  // namespace pairgate::service
