#include "base/text.hpp"

#include "base/json.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

TEST_CASE("text cannot steer a terminal") {
  const std::string right_to_left{'\xe2', '\x80', '\xae'};
  CHECK(printable("\x1b[2J\r\n\x7f\u009b\x9b" + right_to_left) ==
        R"(\u001b[2J\u000d\u000a\u007f\u009b\x9b\u202e)");
  CHECK(printable("Zo\u00eb \"\u653e\" \U0001f600") == "Zo\u00eb \"\u653e\" \U0001f600");
}

TEST_CASE("an excerpt ends between characters") {
  const std::string start(119, 'a');
  CHECK(excerpt(start + "b") == '"' + start + "b\"");
  CHECK(excerpt(start + "\u653e\u653e") == '"' + start + "\u653e\"...");
}

TEST_CASE("any bytes make a valid JSON string, and UTF-8 comes back unchanged") {
  const std::string awkward = std::string("a\"\\/\x1b\u009b\u2028\U0001f600") + '\0';
  CHECK(nlohmann::json::parse(json_text(awkward)) == awkward);
  CHECK(json_text("caf\xe9 \xed\xa0\x80") == "\"caf\ufffd \ufffd\ufffd\ufffd\"");

  Seeded random;
  for (int trial = 0; trial < 5'000; ++trial) {
    const auto bytes = random.bytes(random.below(6));
    const std::string text(bytes.begin(), bytes.end());
    REQUIRE((nlohmann::json::parse(json_text(text)) == text) == is_utf8(text));
  }
}

TEST_CASE("numbers get a comma for each thousand") {
  CHECK(with_commas(0) == "0");
  CHECK(with_commas(999) == "999");
  CHECK(with_commas(1'000) == "1,000");
  CHECK(with_commas(100'200'300) == "100,200,300");
}

}  // namespace
}  // namespace pairgate::test
