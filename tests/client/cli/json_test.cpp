#include "cli/verify/rows.hpp"
#include "cmdline/input/json_object.hpp"
#include "reading.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

const std::string first_object =
    R"({"id":"a","public_key":"ab01","message":"cd","signature":"ef"})";
const std::string second_object = R"({"id":7,"public_key":"ab02","message":"","signature":"ee"})";
const std::string clean_json = first_object + '\n' + second_object + '\n';
const Lines json_rows{"a|s|ab01|cd|ef", "7|s|ab02||ee"};

std::string indented(const std::string& json) {
  return replaced(replaced(replaced(json, ",", ",\n\t"), "{", "{\n  "), ":", " : ");
}

TEST_CASE("JSON as people save it gives the clean file's rows") {
  const std::string array = '[' + first_object + ',' + second_object + ']';
  const Lines files{
      clean_json,
      first_object + second_object,
      array,
      indented(array),
      indented(clean_json),
      "[\n" + first_object + ",\n" + second_object + ",\n]\n",
      '[' + first_object + "]\n[]\n[" + second_object + ']',
      "\ufeff" + first_object + "\n\ufeff" + second_object,
      replaced(indented(array), "\n", "\r\n"),
      replaced(clean_json, "\n", "\r"),
      "\n  \n" + replaced(clean_json, "\n", "\n \n"),
      "// exported\n# today\n```json\n" + clean_json + "```\n",
      replaced(clean_json, "{", "{ /* a row */ "),
      replaced(replaced(clean_json, "public_key", "publicKey"), "signature", " Signature"),
      replaced(clean_json, "\"ab", R"(" 0x\u0041B)"),
      replaced(clean_json, "{", R"({"suite":null,"dst":null,"public_keys":null,"messages":[],)"),
      replaced(clean_json, "}", R"(,"_id":1,"more":{"id":"}","message":[{"sig":1e3}]},"n":-1.5})"),
      "\xff\xfe" + widened(indented(array), 2, false),
  };
  for (const std::string& file : files) {
    CAPTURE(file);
    const Reading reading = read_all(file);
    CHECK(reading.error.empty());
    CHECK(reading.rows == json_rows);
  }
}

TEST_CASE("a JSON row carries the line of its opening brace") {
  CHECK(read_all("[\n" + indented(first_object) + ",\n\n" + second_object + "]").lines ==
        std::vector<std::uint64_t>{2, 8});
}

TEST_CASE("an id keeps its spelling, however large a number it is") {
  for (const std::string id : {"0", "-3", "-0", "1.50", "123456789012345678901234567890", "true"})
    CHECK(read_all(replaced(second_object, "7", id)).rows == Lines{id + "|s|ab02||ee"});
}

TEST_CASE("JSON aggregates take lists") {
  const Reading reading = read_all(R"(
      {"public_keys": ["a1", "0xA2"], "messages": ["", "b2"], "signature": "cc", "dst": " t\u00e9"}
      {"pubkeys": "a1 a2", "message": "bb", "signature": "cc", "suite": "g2-pop"}
      {"public_keys": [], "messages": [], "signature": "cc"})");
  CHECK(reading.rows ==
        Lines{"|s|[a1,a2]|-[,b2]|cc| t\u00e9", "|g2-pop|[a1,a2]|bb|cc", "|s||-|cc"});
}

TEST_CASE("a JSON value of the wrong kind is that row's verdict") {
  const Reading reading = read_all(R"(
      {"public_key": "aa", "message": 1234, "signature": "cc"}
      {"public_key": ["aa"], "message": "", "signature": "cc"}
      {"public_keys": ["aa", null], "message": "", "signature": "cc"}
      {"public_keys": [["aa"]], "message": "", "signature": "cc"}
      {"public_keys": ["aa", "a"], "message": "", "signature": "cc"}
      {"public_key": "aa", "message": null, "signature": "cc"}
      {"public_key": "aa", "message": ""})");
  CHECK(reading.error.empty());
  CHECK(reading.rows == Lines{"|bad_hex: message must be one string of hex, in quotes",
                              "|bad_hex: public_key must be one string of hex, in quotes",
                              "|bad_hex: public_keys must be a list of strings of hex",
                              "|bad_hex: public_keys must be a list of strings of hex",
                              "|bad_hex: public_keys[1] has an odd number of hex digits (1)",
                              "|missing_field: the row has no message",
                              "|missing_field: the row has no signature"});
}

TEST_CASE("JSON that cannot be understood names the line, and keeps the rows before it") {
  const std::vector<std::pair<std::string, std::string>> endings{
      {first_object.substr(0, 25),
       "line 3: the row is not valid JSON: invalid string: missing closing"},
      {first_object.substr(0, 25) + '\n' + second_object,
       "line 3: the row is not valid JSON: invalid string"},
      {"{\"sig\":\"aa\"\n" + second_object,
       "line 3: the row is not valid JSON: unexpected '{'; expected '}' on line 4"},
      {R"({"sig":"\udc00"})", "line 3: the row is not valid JSON: invalid string"},
      {"{'id': 1}", "line 3: the row is not valid JSON: invalid literal"},
      {replaced(first_object, "\"a\"", "\"caf\xe9\""),
       "line 3: the row is not valid JSON: invalid string"},
      {replaced(first_object, "{", R"({"sig":null,)"), "line 3: the row gives signature twice"},
      {replaced(first_object, "{", R"({"dst":5,)"), "line 3: dst must be a string"},
      {R"({"rows":[)" + first_object + "]}",
       "line 3: the object has none of the fields public_key, "},
      {"null\n", R"(line 3: a row must be a JSON object, but found "null")"},
      {"]", "line 3: a row must be a JSON object"},
      {"[[", "line 3: a row must be a JSON object"},
      {"[\n", "line 4: the file ends inside the array that opens on line 3"},
      {"{\"x\":" + std::string(100'000, '['), "line 3: the row is not valid JSON: unexpected end"},
  };
  for (const auto& [ending, error] : endings) {
    CAPTURE(ending.substr(0, 200));
    const Reading reading = read_all(clean_json + ending);
    CHECK(reading.rows == json_rows);
    CHECK(reading.error.substr(0, error.size()) == error);
  }
}

bool same(const cmdline::Value& a, const cmdline::Value& b) {
  return a.kind == b.kind && a.text == b.text && a.list == b.list;
}

TEST_CASE("simdjson agrees with nlohmann/json on a flat object, or stands aside") {
  const std::string sound =
      R"({"id": 10, "pubkeys": ["0123456789abcdef0123", ""], "n": true,)"
      R"( "dst": null, "msg": "", "sig": "0123456789abcdef0123", "x": [],)"
      R"( "suite": -0.5e1, "key_name": "\u00e9\n\ud83d\udc00", "msgs": [-0, false, null]})";
  const std::string spoilers = std::string("\"\\{}[],: \n\t-+.eE01xud\x7f\x80\x1f") + '\0';
  Seeded random;
  std::size_t taken = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = sound;
    for (std::size_t edits = 1 + random.below(2); edits > 0; --edits) {
      text.replace(1 + random.below(text.size() - 1), random.below(3), random.below(2),
                   spoilers[random.below(spoilers.size())]);
    }
    MemorySource source(text);
    cmdline::TextInput input(source);
    input.extend();
    cmdline::Record quick;
    CAPTURE(text);
    std::optional<std::size_t> length;
    try {
      length = cmdline::parse_flat_object(input, cli::verify_schema(), quick);
    } catch (const cmdline::FileError&) {
      REQUIRE_THROWS_AS(cmdline::parse_object(input, cli::verify_schema(), quick),
                        cmdline::FileError);
    }
    if (!length) continue;
    ++taken;
    cmdline::Record full;
    REQUIRE(length == cmdline::parse_object(input, cli::verify_schema(), full));
    REQUIRE(std::equal(quick.values.begin(), quick.values.end(), full.values.begin(), same));
  }
  CHECK(taken > 2'000);
}

}  // namespace
}  // namespace pairgate::test
