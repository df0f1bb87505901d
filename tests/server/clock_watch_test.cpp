#include "service/clock_watch.hpp"

#include "support/catch.hpp"

namespace pairgate::test {

TEST_CASE("a clock is trusted only an hour after the start, or after a jump") {
  using namespace std::chrono_literals;
  service::ClockWatch watch(false);
  std::chrono::sys_seconds now{2'000'000'000s};
  std::chrono::steady_clock::time_point steady{50h};
  const auto after = [&](std::chrono::seconds time) {
    return watch.read(now += time, steady += time);
  };
  CHECK_FALSE(after(0s).is_trusted);
  CHECK_FALSE(after(59min).is_trusted);
  now += 2s;
  CHECK(after(1min).is_trusted);

  now += GENERATE(9000h, -1h);
  const auto jumped = after(1s);
  CHECK((jumped.has_jumped && !jumped.is_trusted));
  const auto later = after(59min);
  CHECK((!later.has_jumped && !later.is_trusted));
  CHECK(after(1min).is_trusted);
}

}  // namespace pairgate::test
