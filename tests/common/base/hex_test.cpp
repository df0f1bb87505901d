#include "base/hex.hpp"

#include <fmt/format.h>

#include <cctype>

#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

TEST_CASE("hex is what printf writes, and reads back, at every length") {
  Seeded random;
  for (std::size_t size = 0; size < 200; ++size) {
    const Bytes bytes = random.bytes(size);
    REQUIRE(to_hex(bytes) == fmt::format("{:02x}", fmt::join(bytes, "")));
    REQUIRE(from_hex(to_hex(bytes)) == bytes);
    REQUIRE(from_hex(fmt::format(" 0X{:02X}\r\n", fmt::join(bytes, ""))) == bytes);
  }
}

TEST_CASE("only the 22 hex digits are taken, wherever they stand") {
  Bytes out(35);
  for (int code = 0; code < 256; ++code) {
    for (std::size_t place = 0; place < 2 * out.size(); ++place) {
      std::string digits(2 * out.size(), '0');
      digits[place] = static_cast<char>(code);
      REQUIRE(decode_hex(digits, out) == (std::isxdigit(code) != 0));
    }
  }
}

TEST_CASE("hex of the wrong length is refused") {
  Bytes out(2);
  CHECK(!decode_hex("abc", out));
  CHECK(!decode_hex("abcdef", out));
  CHECK(from_hex("abc").empty());
}

}  // namespace
}  // namespace pairgate::test
