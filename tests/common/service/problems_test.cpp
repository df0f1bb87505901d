#include "daemon/problems.hpp"

#include "refusal/refusal.hpp"
#include "service_support/support.hpp"
#include "support/catch.hpp"

namespace pairgate::test {

TEST_CASE("a problem is logged when it begins and ends, and only the log has its cause") {
  const CapturedLog captured;
  service::Problems problems;
  CHECK_FALSE(problems.current().empty());
  for (int round = 0; round < 3; ++round) {
    problems.check("the disk fails", [] {
      throw Refusal(Refusal::Code::unavailable, "STORAGE_FAILED", "it failed", {{"cause", "a.db"}});
    });
    problems.check("nothing", [] {});
    problems.publish();
    CHECK(problems.current() == std::vector<std::string>{"the disk fails"});
  }
  problems.publish();
  CHECK(problems.current().empty());
  problems.report_stopping();
  CHECK_FALSE(problems.current().empty());

  const auto events = events_in(captured.text());
  REQUIRE(events.size() == 2);
  CHECK(events[0].at("cause") == "a.db");
  CHECK(events[1].at("message") == "a problem has ended");
}

}  // namespace pairgate::test
