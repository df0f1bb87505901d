#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

namespace pairgate::service {

// A server's wall clock, and how far it can be trusted with a step that cannot be undone. It is
// checked against the time since the machine started, and a time that differs by over five minutes
// earns trust by holding for an hour. Safe to share between threads.
class ClockGuard {
 public:
  struct Reading {
    std::chrono::sys_seconds now;
    // The time that has surely come. It is `now` on a trusted clock, and never later.
    std::chrono::sys_seconds passed;
    // The clock contradicts what is remembered. Time that passed while the machine was off is no
    // jump, but is not trusted at first either.
    bool has_jumped = false;

    bool is_trusted() const { return !has_jumped && passed == now; }
  };

  // What the machine says. Tests supply their own.
  struct Machine {
    std::string boot;  // differs after each of its starts, or is empty if that cannot be known
    std::function<std::chrono::sys_seconds()> wall;
    std::function<std::chrono::seconds()> uptime;
  };
  static Machine this_machine();

  // In the data folder.
  static constexpr const char* memory_name = "clock.json";

  // Remembers in that folder. With nothing there yet, a new server trusts its clock at once, and
  // any other after an hour.
  ClockGuard(const std::filesystem::path& data, bool is_new, Machine machine = this_machine());
  // The time is the seconds since 1970 that the file holds: it is meant to jump, and is always
  // trusted. Throws std::invalid_argument if the file holds no such number at first.
  explicit ClockGuard(const std::filesystem::path& clock_file);

  // For a folder with no memory, before anything is written there. If a server has used it in the
  // last five minutes, as at an upgrade, the clock has not moved since, and is trusted.
  static void take_over(const std::filesystem::path& data);

  // A jump is logged. It takes up what trust() has saved in another process.
  Reading read();
  // Each second: saves what it knows.
  void tend();
  // The operator's word that the clock is right. Throws std::runtime_error if it cannot be saved.
  void trust();

 private:
  using Offset = std::chrono::seconds;  // the wall clock less the uptime

  // The true offset is taken to be in this range, which has no width on a trusted clock.
  struct Memory {
    Offset least;
    Offset most;
    Offset latest{};
    std::chrono::seconds latest_since{};  // the uptime when it last moved by a jump
  };

  Reading judge();
  Reading judge_with_any_news();
  std::optional<Memory> recall() const;
  void save(const Memory& memory) const;

  std::filesystem::path file_;  // empty if the time is simulated
  Machine machine_;
  std::mutex mutex_;
  Memory memory_{};
  bool had_jumped_ = false;
  std::filesystem::file_time_type recalled_{};    // when the file that was last read was written
  std::optional<std::chrono::seconds> saved_at_;  // the uptime; none if there is news to save
};

}  // namespace pairgate::service
