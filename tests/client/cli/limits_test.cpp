#include "cmdline/input/record.hpp"
#include "reading.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

const std::string csv_opening = "pubkeys,msg,sig,note\naa,bb,cc,\n";
const std::string json_opening =
    "\n"
    R"({"pubkeys":["aa"],"msg":"bb","sig":"cc"})"
    "\n";

TEST_CASE("a row past the size limit is refused without reading the rest of it") {
  constexpr std::size_t surplus = std::size_t{2} << 20;
  for (const std::string& opening : {csv_opening + "aa,", csv_opening + "\"\n",
                                     json_opening + R"({"msg":")", json_opening + "//"}) {
    const std::string file = opening + std::string(cmdline::max_row_bytes + surplus, 'a');
    MemorySource source(file);
    const Reading reading = read_all(source);
    CHECK(reading.rows.size() == 1);
    CHECK(reading.error.starts_with("line 3: the row is longer than the limit of 32 MiB"));
    CHECK(source.unread() > surplus / 2);
  }
}

TEST_CASE("the size limit counts a row's bytes exactly") {
  const std::string row = "aa,bb,cc," + std::string(cmdline::max_row_bytes - 10, 'x') + '\n';
  const std::string at_limit = csv_opening + row + "aa,bb,cc,\n";
  MemorySource fits(at_limit);
  CHECK(read_all(fits).rows.size() == 3);
  const std::string past_limit = csv_opening + ' ' + row;
  MemorySource too_long(past_limit);
  CHECK(read_all(too_long).error.starts_with("line 3: the row is longer than the limit"));
}

TEST_CASE("a list may be as long as its limit, and no longer") {
  const auto files_with = [](std::size_t keys) {
    return Lines{csv_opening + repeated("aa ", keys) + ",bb,cc\n",
                 json_opening + R"({"msg":"","sig":"","pubkeys":[)" + repeated(R"("",)", keys - 1) +
                     "\"\"]}"};
  };
  for (const std::string& file : files_with(cmdline::max_list_entries)) {
    MemorySource source(file);
    CHECK(read_all(source).rows.size() == 2);
  }
  for (const std::string& file : files_with(cmdline::max_list_entries + 1)) {
    MemorySource source(file);
    CHECK(read_all(source).error == "line 3: a list is longer than the limit of 262,144 entries");
  }
}

TEST_CASE("a blank file has no rows and no fault") {
  for (const char* file : {"", "\n \n", "\ufeff", "\xff\xfe", "[]", "pubkey,msg,sig\n,,\n"}) {
    const Reading reading = read_all(file);
    CHECK(reading.rows.empty());
    CHECK(reading.error.empty());
  }
}

TEST_CASE("a spoiled file gives rows or a FileError, the same however it arrives") {
  const Lines sound{csv_opening + "\"a1 a2\",\"\",0xcc,\"x\"\"\"\r\n",
                    '[' + json_opening + ',' + json_opening + ']',
                    "\xff\xfe" + widened(csv_opening, 2, false)};
  const std::string spoilers = std::string("\"\\{}[],;:#/ \r\n\t\xd8\xef\xff") + '\0';
  Seeded random;
  std::size_t errors = 0;
  constexpr std::size_t trials = 3'000;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    std::string file = sound[trial % sound.size()];
    for (std::size_t edits = 1 + random.below(3); edits > 0; --edits) {
      file.replace(random.below(file.size()), random.below(3), random.below(3),
                   spoilers[random.below(spoilers.size())]);
    }
    CAPTURE(file);
    if (!read_all(file).error.empty()) ++errors;
  }
  CHECK(errors > trials / 10);
  CHECK(errors < trials * 9 / 10);
}

}  // namespace
}  // namespace pairgate::test
