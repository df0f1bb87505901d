#include "base/encoding.hpp"

#include <algorithm>

#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using namespace std::string_literals;

// The text, and after a "!" any fault.
std::string decoded_in_steps(std::string_view bytes, const std::string& encoding, std::size_t step,
                             std::size_t room) {
  const auto read = [&](std::span<char> buffer) {
    const std::size_t count = bytes.copy(buffer.data(), std::min(buffer.size(), step));
    bytes.remove_prefix(count);
    return count;
  };
  TextDecoder decoder(read, encoding);
  std::string text;
  std::string piece(room, '\0');
  try {
    while (const std::size_t count = decoder.read(piece)) text.append(piece, 0, count);
  } catch (const EncodingError& error) {
    text.append("!").append(error.what());
  }
  return text;
}

// Also checks that the result does not depend on where reads happen to end.
std::string decoded(std::string_view bytes, const std::string& encoding = {}) {
  const std::string text = decoded_in_steps(bytes, encoding, 1 << 20, 1 << 20);
  for (const std::size_t step : {1, 3, 5000}) {
    for (const std::size_t room : {1, 2, 4096})
      REQUIRE(decoded_in_steps(bytes, encoding, step, room) == text);
  }
  return text;
}

TEST_CASE("a byte-order mark names the encoding, whatever the user says, and is dropped") {
  for (const char* named : {"", "windows-1252", "utf-16be"}) {
    for (const std::string& bytes :
         {"\ufeff\u00e9\U0001f600"s, "\xff\xfe\xe9\0\x3d\xd8\0\xde"s,
          "\xfe\xff\0\xe9\xd8\x3d\xde\0"s, "\xff\xfe\0\0\xe9\0\0\0\0\xf6\1\0"s,
          "\0\0\xfe\xff\0\0\0\xe9\0\1\xf6\0"s})
      CHECK(decoded(bytes, named) == "\u00e9\U0001f600");
  }
  CHECK(decoded("\xff\xfe").empty());
}

TEST_CASE("with no mark and no name, bytes pass as they are") {
  for (const std::string& bytes :
       {""s, "a"s, "\xff"s, "caf\xe9 au lait"s, "a\0b\0c\0"s, "+/v8base64"s})
    CHECK(decoded(bytes) == bytes);
  CHECK(decoded("\xef\xbb\xbf\xe9") == "\xe9");
}

TEST_CASE("a name picks a code page") {
  CHECK(decoded("\xe9\x80", "windows-1252") == "\u00e9\u20ac");
  CHECK(decoded("\xe9\x80", "Latin1") == "\u00e9\u0080");
  CHECK(decoded("\x93\x8c\x8b\x9e\\", "shift_jis") == "\u6771\u4eac\\");
  CHECK(decoded("a\0b\0"s, "utf-16le") == "ab");
  CHECK(decoded("", "utf-16le").empty());
  CHECK(decoded(std::string(70'000, '\x80'), "cp1252").size() == 210'000);
  CHECK_NOTHROW(check_encoding("UTF8"));
  for (const char* unknown : {"", "ansi", "windows-9999"})
    CHECK_THROWS_AS(check_encoding(unknown), std::invalid_argument);
}

TEST_CASE("a malformed character is refused, after the text before it") {
  CHECK(decoded("\xff\xfex\0\0\xdcy\0"s) == "x!the text is not valid UTF-16LE");
  CHECK(decoded("\xff\xfex\0y"s) == "x!the text is not valid UTF-16LE");
  CHECK(decoded("\xff\xfex\0\x3d\xd8"s) == "x!the text is not valid UTF-16LE");
  CHECK(decoded("x\x93", "shift_jis") == "x!the text is not valid shift_jis");
  const std::string start(3000, 'x');
  CHECK(decoded(start + "\xe9 y", "utf-8") == start + "!the text is not valid utf-8");
}

}  // namespace
}  // namespace pairgate::test
