#include "service/clock_guard.hpp"

#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;

struct Clocks {
  service::ClockGuard::Trust after(std::chrono::seconds time) {
    return guard.judge(wall += time, steady += time);
  }

  service::ClockGuard guard;
  std::chrono::sys_seconds wall{2'000'000'000s};
  std::chrono::steady_clock::time_point steady{50h};
};

TEST_CASE_METHOD(Clocks, "a clock is steady only an hour after the start, or after a jump") {
  CHECK_FALSE(after(0s).is_steady);
  CHECK_FALSE(after(59min).is_steady);
  wall += 2s;
  CHECK(after(1min).is_steady);

  wall += GENERATE(9000h, -1h);
  CHECK_FALSE(after(1s).is_steady);
  CHECK_FALSE(after(59min).is_steady);
  CHECK(after(1min).is_steady);
}

TEST_CASE_METHOD(Clocks,
                 "a clock that jumps is believed once it is back, or has held for an hour") {
  CHECK(after(0s).is_believed);
  wall += 960h;
  CHECK_FALSE(after(1s).is_believed);
  wall -= 960h;
  CHECK(after(1s).is_believed);
  wall -= 24h;
  CHECK_FALSE(after(8s).is_believed);
  wall += 48h;
  CHECK_FALSE(after(10s).is_believed);
  CHECK_FALSE(after(1h - 1s).is_believed);
  CHECK(after(1s).is_believed);
}

TEST_CASE_METHOD(Clocks, "a new time is long believed an hour after it is first believed") {
  CHECK_FALSE(after(0s).is_long_believed);
  CHECK(after(1h).is_long_believed);
  wall += 24h;
  CHECK_FALSE(after(1s).is_long_believed);
  CHECK_FALSE(after(1h).is_long_believed);
  CHECK_FALSE(after(59min).is_long_believed);
  CHECK(after(1min).is_long_believed);
}

}  // namespace
}  // namespace pairgate::test
