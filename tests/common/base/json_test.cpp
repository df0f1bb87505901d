#include "base/json.hpp"

#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

TEST_CASE("a line of JSON keeps its members in order, and cannot steer a terminal") {
  const std::string right_to_left{'\xe2', '\x80', '\xae'};
  CHECK(json_line({{"z", "\u00e9\n\u009b" + right_to_left}, {"a", 1}}) ==
        "{\"z\":\"\u00e9\\n\\u009b\\u202e\",\"a\":1}\n");
  CHECK(json_text({{"a", "\n"}}, 1) == "{\n \"a\": \"\\n\"\n}");
}

TEST_CASE("any bytes make valid JSON, and UTF-8 comes back unchanged") {
  CHECK(json_text("caf\xe9") == "\"caf\ufffd\"");
  Seeded random;
  for (int trial = 0; trial < 5'000; ++trial) {
    const auto bytes = random.bytes(random.below(6));
    const std::string text(bytes.begin(), bytes.end());
    REQUIRE((Json::parse(json_text(text)) == text) == is_utf8(text));
  }
}

}  // namespace
}  // namespace pairgate::test
