#include "base/time.hpp"

#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a time reads the same however people and programs spell it") {
  const char* text =
      GENERATE("2030-01-31T12:00:00Z", " 2030-01-31t12:00z ", "2030-01-31 12:00:00 UTC",
               "2030-01-31T13:00:00+01:00", "2030-01-31 13:00:00 +0100", "2030-01-31 13:00:00+01",
               "2030-01-31T06:30-05:30", "2030-01-31T11:59:59.001Z", "2030-01-31T11:59:59,5Z",
               "2030-01-31T12:00:00.000Z");
  CAPTURE(text);
  CHECK(parse_time(text) == std::chrono::sys_seconds(1'896'091'200s));
}

TEST_CASE("a date alone is its start in UTC") {
  CHECK(parse_time("2030-01-31") == std::chrono::sys_seconds(1'896'048'000s));
}

TEST_CASE("a time that is ambiguous or impossible gives nothing") {
  using namespace std::string_literals;
  const std::string text =
      GENERATE(""s, "2030-01-31T12:00:00"s, "2030-01-31 12:00"s, "2030-02-30"s, "2030-13-01"s,
               "30-01-31"s, "31-01-2030"s, "01/02/2030"s, "2030-01-31T24:00Z"s, "2030-01-31Z"s,
               "infinite-future"s, "-999-01-01"s, "2030-01-31 tomorrow"s, "2030-01-31\0x"s,
               "2030-01-31T12:00+24:00"s, "2030-01-3"s, "2030-01-3112:00Z"s, "2030-01-31T12:0Z"s,
               "2030-01-31T12:00:5Z"s, "2030-01-31T12:00:60Z"s, "2030-01-31T12:00ZT"s);
  CAPTURE(text);
  CHECK(!parse_time(text));
}

TEST_CASE("every time before the year 10000 survives being printed") {
  Seeded random;
  for (int trial = 0; trial < 2'000; ++trial) {
    const std::chrono::sys_seconds time{std::chrono::seconds(random.below(253'402'300'800))};
    REQUIRE(parse_time(utc_time(time)) == time);
  }
  CHECK(utc_time(0) == "1970-01-01T00:00:00Z");
  CHECK(utc_milliseconds(std::chrono::system_clock::time_point(61'007ms)) ==
        "1970-01-01T00:01:01.007Z");
}

TEST_CASE("a length has a unit, and no sign") {
  CHECK(parse_length("90s") == 90s);
  CHECK(parse_duration("1h30m") == 90min);
  CHECK(parse_length("7d") == 168h);
  CHECK(parse_length("4294967295d") == 24h * 4'294'967'295);
  CHECK(parse_duration("1.5s") == 1500ms);
  CHECK(!parse_length("1.5s"));
  CHECK(!parse_duration("300000d"));

  using namespace std::string_literals;
  const std::string text = GENERATE(""s, "0"s, "5"s, "d"s, "-5s"s, "+5s"s, "inf"s, "5 s"s, "1h1d"s,
                                    "5w"s, "99999999999999999999d"s, "5s\0x"s);
  CAPTURE(text);
  CHECK(!parse_length(text));
  CHECK(!parse_duration(text));
}

}  // namespace
}  // namespace pairgate::test
