#include "service/clock_guard.hpp"

#include <fstream>

#include "server_process/child_process.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;
using service::ClockGuard;

struct Clocks {
  Clocks() { start(true); }

  ClockGuard::Machine machine() {
    return {boot, [this] { return wall; }, [this] { return uptime; }};
  }
  void start(bool is_new = false) {
    guard = std::make_unique<ClockGuard>(folder.path(), is_new, machine());
    guard->tend();
  }
  void reboot_after(std::chrono::seconds off) {
    wall += off;
    uptime = 20s;
    boot += '+';
    start();
  }
  ClockGuard::Reading after(std::chrono::seconds time) {
    wall += time;
    uptime += time;
    guard->tend();
    return guard->read();
  }

  ScratchFolder folder;
  std::string boot = "first";
  std::chrono::sys_seconds wall{2'000'000'000s};
  std::chrono::seconds uptime{50h};
  std::unique_ptr<ClockGuard> guard;
};

TEST_CASE_METHOD(Clocks, "a clock that jumps is trusted once it is back, or has held for an hour") {
  CHECK(after(0s).is_trusted());
  wall += 4min;
  CHECK(after(1s).is_trusted());
  wall += 960h;
  const auto ahead = after(1s);
  CHECK(ahead.has_jumped);
  CHECK(ahead.passed == wall - 960h);
  wall -= 960h;
  CHECK(after(1s).is_trusted());
  wall -= 24h;
  CHECK(after(8s).has_jumped);
  CHECK_FALSE(after(0s).is_trusted());
  wall += 48h;
  CHECK(after(10s).has_jumped);
  CHECK(after(1h - 1s).has_jumped);
  CHECK(after(1s).is_trusted());
}

TEST_CASE_METHOD(Clocks, "a restart forgets no jump, and sees one that came while it was down") {
  const std::chrono::seconds error = GENERATE(1440h, -24h);
  guard.reset();
  wall += 72h + error;
  uptime += 72h;
  start();
  CHECK(after(30min).has_jumped);
  start();
  CHECK(after(29min).has_jumped);
  CHECK(after(0s).passed <= wall - error);
  wall -= error;
  start();
  CHECK(after(0s).is_trusted());
}

TEST_CASE_METHOD(Clocks, "a power cut raises no alarm, and a long one is trusted after an hour") {
  reboot_after(2min);
  CHECK(after(0s).is_trusted());
  const auto before = wall;
  reboot_after(1440h);
  const auto reading = after(59min);
  CHECK_FALSE(reading.has_jumped);
  CHECK(reading.passed == before + 59min);
  CHECK(after(1min).is_trusted());
}

TEST_CASE_METHOD(Clocks, "a wrong clock at a machine's start is put right with no alarm") {
  const std::chrono::seconds error = GENERATE(1440h, -9000h);
  reboot_after(24h + error);
  CHECK(after(5s).has_jumped == (error < 0s));
  CHECK_FALSE(after(0s).is_trusted());
  wall -= error;
  CHECK_FALSE(after(5s).has_jumped);
  wall += 1h;
  CHECK(after(5s).has_jumped);
}

TEST_CASE_METHOD(Clocks, "many short starts on a wrong clock earn it no trust") {
  const auto before = wall;
  reboot_after(1440h);
  for (int round = 0; round < 3; ++round) {
    CHECK_FALSE(after(50min).is_trusted());
    reboot_after(0s);
  }
  CHECK(after(0s).passed <= before + 150min);
}

TEST_CASE_METHOD(Clocks, "a server that has run before, but remembers nothing, waits an hour") {
  std::ofstream(folder.path() / ClockGuard::memory_name) << GENERATE("", "[]", R"({"version":1})");
  start();
  CHECK_FALSE(after(0s).has_jumped);
  CHECK(after(59min).passed.time_since_epoch() == 59min);
  CHECK(after(1min).is_trusted());
}

TEST_CASE_METHOD(Clocks, "the operator's word reaches a running server, for that time alone") {
  wall += 1440h;
  CHECK(after(1s).has_jumped);
  ClockGuard(folder.path(), false, machine()).trust();
  CHECK(after(1s).is_trusted());
  wall += 1440h;
  CHECK(after(1s).has_jumped);
}

}  // namespace
}  // namespace pairgate::test
